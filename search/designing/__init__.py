"""Designing a puzzle: cutting a board into pieces that fit it in only one way."""
