"""The checkers of packings and moves. They share no geometry with the searches that they check."""
