"""Looking for a packing that can be put together, also around a position."""
