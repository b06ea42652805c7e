"""Frozen values that describe puzzles and packings, and what every layer shares: errors, limits and words."""
