"""Lists of rectangles and cuboids: bare numbers, and tables with a header."""
