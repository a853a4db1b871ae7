"""Proved bounds, exact fractions, and exports with which others can check them."""
