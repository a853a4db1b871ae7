"""Playing with physical dice. No rule is shared with the solver, so each checks the other."""
