"""Positions typed as pictures: the `grid` format, read back."""
