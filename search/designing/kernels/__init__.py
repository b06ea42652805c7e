"""The compiled part of designing. It only guides the search: each design is confirmed by other code."""
