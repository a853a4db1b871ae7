"""Charts: what they say, and how each kind of file shows it."""
