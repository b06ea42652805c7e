"""From a puzzle to constraints. Start with `cover/model.py`, which states them."""
