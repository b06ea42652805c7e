"""Packings as text that can be read back."""
