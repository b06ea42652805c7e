"""packsat's own puzzle files."""
