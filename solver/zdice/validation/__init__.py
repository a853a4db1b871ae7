"""Checking other simulators: reading what they wrote, testing it, and naming the fault."""
