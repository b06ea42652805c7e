"""Timing back ends, encodings and SAT solvers against each other."""
