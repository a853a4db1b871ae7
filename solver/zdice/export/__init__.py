"""The solved turn, written out for other tools."""
