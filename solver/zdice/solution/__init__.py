"""Solved turns: computing them, keeping them, and reading values from them."""
