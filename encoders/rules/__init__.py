"""Rules between pieces, as constraints of the cover model. Start with `named.py`."""
