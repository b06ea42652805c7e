"""Drawings and printed instructions."""
