"""The puzzles and the sets of pieces that come with packsat."""
