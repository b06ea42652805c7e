"""A beam search for one packing of many pieces. It lists no placements, and it proves nothing."""
