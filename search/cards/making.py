"""From a position with one completion to its card: rated, turned to lie well, and confirmed."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import inf

from packsat.assembly.bodies import always_comes_apart
from packsat.assembly.disassembler import Disassembler
from packsat.assembly.tilting import can_be_tilted_in
from packsat.encoders.symmetry.actions import Action
from packsat.models.card import Card
from packsat.models.errors import InternalError, UndecidedError
from packsat.models.packing import Packing
from packsat.search.cards.census import Position
from packsat.search.cards.rating import rated
from packsat.search.cards.sampling import stands
from packsat.search.context import Search
from packsat.search.enumeration import Enumeration
from packsat.search.plan import BoardPlan
from packsat.search.question import Question, Start


class CardMaker:
    """Makes no two cards that are turned or mirrored images of each other."""

    def __init__(self, search: Search, plan: BoardPlan) -> None:
        self._search, self._plan, self._disassembler = search, plan, Disassembler()
        self._empty = Start(search.puzzle, Packing(search.puzzle, plan.layout.board, ()))
        self._tried: set[Position] = set()  # and the images that have the same completions
        self._shown: set[Position] = set()  # with all their images
        self.unbuildable = self.undecided = 0  # positions whose building has failed, or was too long to try

    def card(self, position: Position) -> Card | None:
        """Returns the card of this position or of an image of it, or None if it gives no new card."""
        if position in self._tried or position in self._shown:
            return None
        # Under a partial action, the image may have other completions.
        images = {_image(position, action): action for action in self._plan.actions if action.total}
        self._tried.update(images)
        if (rating := rated(self._plan.model, position, inf, self._search.budget)) is None:
            raise InternalError("a position was taken to have one completion, but it has not")
        if len(self._pieces(rating.completion).pieces) == len(self._pieces(position).pieces):
            return None  # only empty cells are left
        for image in self._steadiest_first(images):
            start = self._empty.with_pieces(self._pieces(image).pieces)
            solution = start.completed_as(self._pieces(_image(rating.completion, images[image])))
            if self._can_be_built(start, solution):
                self._shown.update(_image(image, action) for action in self._plan.actions)
                return self._confirmed(start, self._least_difficulty(list(images), rating.difficulty))
        self.unbuildable += 1
        return None

    def _steadiest_first(self, images: Iterable[Position]) -> list[Position]:
        """Returns the images to try. Those that stand by themselves come first, and of those the lowest."""
        by_rank: dict[tuple[bool, int], Position] = {}
        for image in images:
            pieces = self._pieces(image).pieces[len(self._search.puzzle.placed) :]
            height = sum(z for piece in pieces for _, _, z in piece.cells)
            by_rank.setdefault((not stands(pieces, self._plan.layout), height), image)
        # Slides go every way, but balls come from above, so for them one image may be easier than another.
        return [by_rank[it] for it in sorted(by_rank)[: None if self._search.puzzle.lattice.has_balls else 1]]

    def _least_difficulty(self, images: Sequence[Position], difficulty: int) -> int:
        """Returns the least rating, as ties between equally scarce items fall differently in each image."""
        for image in images[1:]:
            if difficulty and (rating := rated(self._plan.model, image, difficulty, self._search.budget)):
                difficulty = rating.difficulty
        return difficulty

    def _can_be_built(self, start: Start, solution: Packing) -> bool:
        """Returns whether the position can be set up, and the other pieces go in while it stays as it is."""
        budget, set_up = self._search.budget, replace(start.position(), given=())
        if start.puzzle.lattice.has_balls:
            return can_be_tilted_in(solution, budget) and can_be_tilted_in(set_up, budget)
        if always_comes_apart(start.rest):
            return True
        try:
            return all(self._disassembler.with_moves(each, budget) for each in (solution, set_up))
        except UndecidedError:
            self.undecided += 1
            return False

    def _confirmed(self, start: Start, difficulty: int) -> Card:
        """Returns the card, once the ordinary search has found just one completion, and verified it."""
        search = self._search.but(Question(start.puzzle, start, up_to="none"), threads=1)
        if len(solutions := list(Enumeration(search).packings())) != 1:
            raise InternalError(f"a card's position has {len(solutions)} completions")
        must_be_held = not stands(start.given, self._plan.layout)
        left = tuple(piece for piece in start.rest.pieces if piece.at is None and piece.most != 0)
        return Card(
            replace(start.position(), given=(), is_partial=True), solutions[0], left, difficulty, must_be_held
        )

    def _pieces(self, placements: Sequence[int]) -> Packing:
        return self._plan.decoder.packing(placements)


def _image(placements: Sequence[int], action: Action) -> Position:
    return tuple(sorted(action.placements[list(placements)].tolist()))
