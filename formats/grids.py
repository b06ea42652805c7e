"""What the readers and writers need to know about grids: their names, and the rules for balls."""

from packsat.formats import values
from packsat.models.errors import InputError
from packsat.models.grids import HEXAGON, RHOMBIC, SPHERE, SPHERE_ON_TRIANGLES, SQUARE, TETRA_OCTA, TRIANGLE
from packsat.models.lattice import Lattice
from packsat.models.piece import Piece

TYPED_GRIDS = {lattice.name: lattice for lattice in (SQUARE, HEXAGON, TRIANGLE, SPHERE)}
_LAYERS = {lattice.layers: lattice for lattice in (SPHERE, SPHERE_ON_TRIANGLES)}


def read_grid(value: object) -> Lattice:
    for lattice in RHOMBIC, TETRA_OCTA:
        if values.is_word(value, lattice.name):
            raise InputError(f"puzzles on the {lattice.name} grid come only from BurrTools files")
    return TYPED_GRIDS[values.choice(value, "grid", TYPED_GRIDS)]


def read_layers(value: object) -> Lattice:
    return _LAYERS[values.choice(value, "sort of layers", _LAYERS)]


def require_sound_balls(piece: Piece) -> None:
    """A piece of balls must be connected and free to turn, or the grid's motions miss some orientations."""
    lattice = piece.shape.lattice
    if not lattice.has_balls:
        return
    if piece.turn != "any":
        raise InputError('a piece of balls can lie at a slant, so it takes only "any"', "turn")
    if len(list(lattice.connected_parts(piece.shape.cells))) > 1:
        raise InputError("its balls do not all touch, and a piece of balls must be connected")
