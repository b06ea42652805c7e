"""The bit-sliced search. `kernel.py` explains it."""
