"""The best partial packing, and the smallest box."""
