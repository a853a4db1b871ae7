"""Algorithms on a process given as arrays. Nothing here knows about zombies."""
