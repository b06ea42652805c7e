"""Cube and conquer for the SAT back ends: small cubes, each with the clauses that a look ahead finds."""
