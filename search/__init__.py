"""What to try, in which order, and where it runs. Start with `schedule` or `enumeration`."""
