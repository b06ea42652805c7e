"""Quick ways to guess a packing. They never prove that there is none."""
