"""Listing and counting the packings of a formula to which the user has added constraints."""
