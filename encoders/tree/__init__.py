"""Cutting a search into cubes: parts that can be searched independently."""
