"""One turn, solved: its states, its graph, the values of its positions, and their proof."""
