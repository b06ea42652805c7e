"""The numbers that decide how a search runs. None of them can change a count or a verdict.

They are gathered here because the tests change them, to make small puzzles take the paths of large ones.
"""

from dataclasses import dataclass


@dataclass(slots=True)
class Tuning:
    # Planning
    most_tree_bits: int = 2**30  # a larger model is searched whole, since probing it would take too long
    most_placements_if_small: int = 1000  # a small model is not simplified, and barely probed
    share_left_by_simplifying: float = 0.8  # a model that would keep more of its size is left as it is
    nodes_per_cube: float | None = None  # None: what the back end asks for
    fewest_nodes_for_processes: float = 3e4  # a smaller search ends before worker processes have started
    seconds_worth_looking_ahead: float = 1.5  # a shorter search would not repay loading the compiled code
    seconds_worth_propagating: float = 1  # a shorter search tests each packing against the rules
    most_to_look_ahead: int = 16_000  # placements of a cube; their table of clashes then has 32 MB
    seconds_for_tight_formulas: float = 0.7  # a formula's count first searches it directly for so long
    small_cube_size: int | None = None  # None: chosen by timing the cubes

    # Looking for one packing
    cpsat_rounds: int = 3
    pysat_dives: int = 8
    pysat_free_conflicts: int = 200_000
    bitset_restarts: int = 40
    fewest_skyline_copies: int = 12
    fewest_skyline_cells: int = 200
    fewest_beam_copies: int = 20
    kinds_for_beam_first: int = 32  # with so many different pieces, the beam search precedes the cover model
    placements_for_beam_first: int = 50_000  # as it does with any pieces, if the model would be this large
    short_search_seconds: float = 30  # about what CP-SAT's longer attempts take
    seconds_to_count_completions: float = 1.0  # a hint does not start a count that looks longer
    seconds_to_list_for_cards: float = 2.0  # else each card's packing is looked for by itself

    # The bitset back end
    bitset_strategy: str | None = None  # "scarcest", "sliced" or "sweep"; None: the cheapest
    most_table_bits: int = 2**30
    words_per_call: int = 4_000_000  # a kernel returns after reading these, in some hundredths of a second
    scarce_percent: int = 7  # the kernel looks ahead on items that have this share of the live placements
    crowd: int = 6  # the bit-sliced search scores a state exactly if its rough choice has so many placements
    most_items_for_rough: int = 56  # and at once if its parent has more free items than this
    frontier_rows: float | None = None  # how many a frontier count may handle; None: by the forecast
    most_frontier_bytes: int = 400_000_000  # for one frontier; two are held at a time

    # Taking apart
    most_state_bytes: int = 150_000_000  # for one thread; past this, the answer is "not known"
    seconds_to_find_buildable: float = 60  # unless the user insists on one; they allow for the first compile
    seconds_to_prefer_above: float = 10  # for instructions, once a packing with a straight order is in hand

    # Long runs
    seconds_between_updates: float = 0.1
    seconds_between_saves: float = 0.5
    most_coverings_in_a_thread: int = 300_000  # CP-SAT can be cancelled at once on a model of this size
    seconds_before_advice: float = 1.5
    seconds_before_log_line: float = 5
    seconds_of_grace: float = 2  # past the time limit, after which a comparison kills a solver


TUNING = Tuning()
