"""Solve and count packing puzzles of squares, cubes, hexagons, triangles or balls.

The public names are listed in `__init__.pyi`. They are imported on first use, which keeps start-up short.
"""

import lazy_loader

from packsat.models.puzzle import Drawable
from packsat.models.version import VERSION
from packsat.notebook import svg_for

__version__ = VERSION
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

Drawable.svg_painter = svg_for
