"""The game itself: dice, rule sets, positions and what a roll does. Plain Python, quick to import."""
