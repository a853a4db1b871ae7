"""Whole games: chances to win with best play, and between given strategies."""
