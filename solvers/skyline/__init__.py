"""A search for rectangles that tile a rectangle exactly. Its cost does not depend on the sides."""
