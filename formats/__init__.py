"""Puzzle files and the catalogue."""
