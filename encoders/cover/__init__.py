"""The model: a boolean for each placement, under exactly-one constraints."""
