"""The compiled search for slides of pieces and groups. Importing any of its files imports Numba.

A body is a piece, or the fixed body. A part is a set of bodies that have not come apart yet.
"""
