"""Frozen values that describe puzzles and packings, and the verifier."""
