"""A turn as a Markov decision process: numbering its positions, and building its arrays."""
