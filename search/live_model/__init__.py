"""Listing and counting a CP-SAT model to which the user has added. No other solver can read it."""
