"""Why a puzzle has no packing."""
