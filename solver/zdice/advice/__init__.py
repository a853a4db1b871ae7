"""Answers to questions: what to do here, why, what a strategy is worth, and who wins."""
