"""Algorithms on a process given as arrays. Nothing here knows about zombies."""

EQUAL = 1e-12  # options this close in floating point are taken to be worth the same
