"""Saving a run as it goes, so that it can be resumed."""
