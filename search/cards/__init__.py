"""Challenge cards: start positions with exactly one completion. Start with `deck.py`."""
