"""Hints: one more piece for a position, or the fewest pieces to take back from a dead end."""
