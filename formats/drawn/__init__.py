"""Pieces and boards that are drawn with characters in a file."""
