"""Following a real game, roll by roll."""
