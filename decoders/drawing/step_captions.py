"""The words of assembly instructions, the same in every format."""

from collections.abc import Sequence

from packsat.assembly.steps import Assembly, Step
from packsat.decoders.drawing.captions import opening_text
from packsat.models.board import Board
from packsat.models.lattice import subtract
from packsat.models.packing import Packing
from packsat.models.shape import Shape
from packsat.models.words import counted, listed


def how_to_hold(assembly: Assembly) -> list[str]:
    """Returns the opening sentences, on how to hold the pieces and how to read a plan."""
    plan = "A plan shows each layer after the step, from above, lowest first. Its bottom edge is the front."
    if assembly.is_plain:
        return ["Turn each piece as it is drawn.", plan]
    return [
        "Keep everything turned as it is drawn: right is +x, back (away from you) is +y, and up is +z.",
        "Move only the pieces that a step names, and only as far as it shows. Hold the others still.",
        plan,
    ]


def heading(number: int, assembly: Assembly, titles: Sequence[str]) -> str:
    """Returns a heading such as "Step 2 of 7". Steps are counted from 1."""
    text = f"Step {number} of {len(assembly.steps)}"
    if pieces := assembly.steps[number - 1].sub_assembly:
        return f"{text}, apart from the rest, joining {listed([titles[at] for at in pieces])}"
    return text


def last_heading(packing: Packing) -> str:
    """Returns the heading of the picture after the last step."""
    return "So far" if packing.is_partial else "Finished"


def distances(shape: Shape, board: Board) -> str:
    """Returns a sentence that says where a piece goes, for a picture whose cells are too small to count."""
    x, y, z = subtract(shape.origin, board.shape.origin)
    if board.flat:
        return f"Its distance from the left edge is {x}, and from the lower edge {y}"
    return f"Its distance from the left is {x}, from the front {y}, and from the bottom {z}"


def sentence(step: Step, titles: Sequence[str], brief: bool = False) -> str:
    """Returns what to do in this step. A `brief` sentence leaves the direction of motion to the picture."""
    names, is_one = listed([titles[at] for at in step.moving]), len(step.moving) == 1
    if step.way is None:
        if is_one:
            return f"Start with piece {names}, turned as shown"
        return f"Start with pieces {names}, which stay together, arranged as shown"
    if step.under:
        return f"Piece {names} must be tilted or slid in under {listed([titles[at] for at in step.under])}"
    if step.distance is None:
        subject = f"Piece {names} goes in" if is_one else f"Pieces {names} go in together"
        return f"{subject} {step.way.source if brief else step.way.text}"
    subject = f"Piece {names} slides" if is_one else f"Pieces {names} slide together"
    return f"{subject} {counted(step.distance, 'cell')} {step.way.heading}"


def tilting_notes(assembly: Assembly) -> list[str]:
    """Returns a warning for a pile of balls in which not every piece can come from above, or no lines."""
    if not any(step.under for step in assembly.steps):
        return []
    return [
        "No order lets every piece be lowered straight down, so the steps go from low to high.",
        "Some pieces must be tilted or slid in, and you may have to lift those above them.",
    ]


def box_sentence(board: Board) -> str:
    """Returns a sentence such as "The box is open at the top", without a full stop."""
    return f"The box {opening_text(board)}"
