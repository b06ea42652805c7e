"""Solve and count packing puzzles."""
