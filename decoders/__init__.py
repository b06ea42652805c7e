"""From a solver's answer to a packing, and from a packing to pictures and files."""
