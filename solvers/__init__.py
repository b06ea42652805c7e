"""The back ends, and the runner that spreads cubes over workers."""
