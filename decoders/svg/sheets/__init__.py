"""The `sheets` format: assembly instructions to print."""
