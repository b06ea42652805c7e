"""Who looks for one packing of a board, and who takes over when they give up."""

from collections.abc import Iterator
from dataclasses import replace

from packsat.encoders.cover.layout import Layout
from packsat.search.options import Options, choose_backend, is_free_to_choose
from packsat.search.plan import Plan
from packsat.search.running.job import Task
from packsat.solvers.bitset.costs import fits_tables

_SHORT_SEARCH = 3e10  # nanoseconds; about what CP-SAT's longer attempts would take


def turns(layout: Layout, options: Options) -> Iterator[tuple[str, Plan]]:
    """Back ends with their plans. The last plan is an exhaustive search, which never gives up."""
    options = replace(options, up_to="mirror")  # any packing will do, so no image needs searching

    def turn(backend: str, task: Task, brief: bool = False) -> tuple[str, Plan]:
        name, entry, settings = choose_backend(replace(options, backend=backend), "find")
        return name, Plan(layout, task, entry, replace(settings, brief=brief), options)

    if not (is_free_to_choose(options) and fits_tables(layout.model)):
        yield turn(options.backend, "find")
        yield turn(options.backend, "list")
        return
    yield turn("cpsat", "find", brief=True)
    yield turn("bitset", "find")
    name, exhaustive = turn("bitset", "list")
    if exhaustive.course is None or exhaustive.course.cost > _SHORT_SEARCH:
        yield turn("cpsat", "find")
    yield name, exhaustive
