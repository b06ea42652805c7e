"""The workflows that combine the layers. `packsat` re-exports the public ones."""

from packsat.api.notebook import svg_for
from packsat.models.drawable import Drawable

Drawable.svg_painter = svg_for
