"""What all compiled code is built on: the compiler's settings, and the instructions that Numba lacks."""
