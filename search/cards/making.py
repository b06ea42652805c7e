"""From a position with one completion to its card: rated, turned to lie well, and confirmed."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from packsat.assembly.bodies import always_comes_apart
from packsat.assembly.disassembler import Disassembler
from packsat.assembly.stacking import can_be_lowered
from packsat.encoders.symmetry.actions import Action
from packsat.models.card import Card
from packsat.models.errors import InternalError, UndecidedError
from packsat.models.packing import Packing
from packsat.search.cards.census import Position
from packsat.search.cards.rating import rated
from packsat.search.context import Search
from packsat.search.enumeration import Enumeration
from packsat.search.plan import BoardPlan
from packsat.search.question import Question, Start


class CardMaker:
    """Makes no two cards that are turned or mirrored images of each other."""

    def __init__(self, search: Search, plan: BoardPlan) -> None:
        self._search, self._plan, self._disassembler = search, plan, Disassembler()
        self._empty = Start(search.puzzle, Packing(search.puzzle, plan.layout.board, ()))
        self._seen: set[Position] = set()
        self.unplayable = self.undecided = 0  # positions that cannot be completed by hand, or may not be

    def card(self, position: Position) -> Card | None:
        """Returns the card of this position or of an image of it, or None if it gives no new card."""
        if position in self._seen:
            return None
        # Under a partial action, the image may have other completions.
        images = {_image(position, action): action for action in self._plan.actions if action.total}
        self._seen.update(images)
        if (rating := rated(self._plan.model, position, inf, self._search.budget)) is None:
            raise InternalError("a position was taken to have one completion, but it has not")
        if len(self._pieces(rating.completion).pieces) == len(self._pieces(position).pieces):
            return None  # only empty cells are left
        for image in sorted(images, key=self._height):
            start = self._empty.with_pieces(self._pieces(image).pieces)
            solution = start.completed_as(self._pieces(_image(rating.completion, images[image])))
            if self._can_be_played(start, solution):
                self._seen.update(_image(position, action) for action in self._plan.actions)
                return self._confirmed(start, self._least_difficulty(list(images), rating.difficulty))
            if self._search.puzzle.lattice.is_cubic:  # slides go every way, so no image can be built either
                break
        self.unplayable += 1
        return None

    def _least_difficulty(self, images: Sequence[Position], difficulty: int) -> int:
        """Returns the least rating, since ties between equally scarce items fall differently in each image."""
        for image in images[1:]:
            if difficulty and (rating := rated(self._plan.model, image, difficulty, self._search.budget)):
                difficulty = rating.difficulty
        return difficulty

    def _can_be_played(self, start: Start, solution: Packing) -> bool:
        """Returns whether the position can be set up, and the other pieces go in while it stays as it is."""
        puzzle, set_up = start.puzzle, replace(start.position(), given=())
        if puzzle.lattice.has_balls:
            return can_be_lowered(solution)
        if always_comes_apart(start.rest):
            return True
        try:
            return all(
                self._disassembler.with_moves(each, self._search.budget) for each in (solution, set_up)
            )
        except UndecidedError:
            self.undecided += 1
            return False

    def _confirmed(self, start: Start, difficulty: int) -> Card:
        """Returns the card, once the ordinary search has found its one completion, and the verifier agrees."""
        search = self._search.but(Question(start.puzzle, start, up_to="none"), threads=1)
        if len(solutions := list(Enumeration(search).packings())) != 1:
            raise InternalError(f"a card's position has {len(solutions)} completions")
        left = tuple(piece for piece in start.rest.pieces if piece.at is None and piece.most != 0)
        return Card(replace(start.position(), given=(), is_partial=True), solutions[0], left, difficulty)

    def _pieces(self, placements: Sequence[int]) -> Packing:
        return self._plan.decoder.packing(placements)

    def _height(self, position: Position) -> int:
        """Returns the sum of the cells' layers. The lowest image is the likeliest to stand by itself."""
        return sum(z for piece in self._pieces(position).pieces for _, _, z in piece.cells)


def _image(placements: Sequence[int], action: Action) -> Position:
    return tuple(sorted(action.placements[list(placements)].tolist()))
