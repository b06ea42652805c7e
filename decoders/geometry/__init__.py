"""Cells of any grid as solids in real space. Nothing here knows of colours or of a file format."""
