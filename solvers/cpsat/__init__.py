"""The back end that runs OR-Tools CP-SAT."""
