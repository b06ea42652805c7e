"""The model written out for a solver: as clauses, as a CP-SAT model or as a file."""
