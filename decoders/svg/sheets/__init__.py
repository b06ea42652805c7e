"""The `sheets` format: assembly instructions for A4 paper."""
