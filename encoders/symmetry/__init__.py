"""Searching only one of each set of symmetric packings, and counting them right."""
