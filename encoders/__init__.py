"""From a puzzle to its cover model, its symmetry and cubes, and on to CP-SAT or CNF."""
