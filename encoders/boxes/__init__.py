"""Boxes in a box as bare sizes, for sides that are too long to have a boolean for each placement."""
