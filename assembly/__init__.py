"""Whether a packing can be built, and in which order the pieces go in."""
