"""Puzzle files in and out, and the catalogue of named sets and puzzles."""
