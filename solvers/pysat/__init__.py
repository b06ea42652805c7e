"""The back end that runs a SAT solver of PySAT."""
