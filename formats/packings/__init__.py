"""Reading saved packings and typed positions."""
