"""Ways to play a turn, and exactly what they score."""
