"""The views of hexagons, triangles, balls and BurrTools' finer grids, drawn cell by cell."""
