"""One count, split into rows by the pieces used, the cells left empty or the level."""
