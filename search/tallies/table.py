"""The result of a tally, as CSV, a DataFrame or a table in a notebook."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from packsat.formats.spreadsheets import csv_text
from packsat.models.errors import InternalError
from packsat.models.lattice import CONVENTIONS
from packsat.models.words import counted, digits
from packsat.search.results import NO_TEX, Count, amount_text, paragraph
from packsat.search.tallies.filing import PARTS, Totals
from packsat.search.tallies.keys import natural_order

if TYPE_CHECKING:
    from pandas import DataFrame

_MOST_SHOWN_ROWS = 20


@dataclass(frozen=True, kw_only=True, repr=False)
class Tally(Count):
    """A count that is split `by` a key. `rows` has the count for each key, the rarest first.

    Unless it is `complete`, each count is only a lower bound, rows may be missing, and `reason` says why.
    """

    by: str
    rows: Mapping[str, int] = field(repr=False)

    @classmethod
    def of(cls, by: str, totals: Totals, whole: Count) -> "Tally":
        # A stopped tally may have found a part of a class. That proves the whole class, so it rounds up.
        rows = {key: -(-parts // PARTS) for key, parts in totals.items()}
        if whole.complete and sum(rows.values()) != whole.count:
            raise InternalError("the rows of a tally do not add up to its count")
        order = sorted(_in_natural_order(rows), key=rows.__getitem__)
        facts: dict[str, Any] = vars(whole) | {"count": sum(rows.values())}
        return cls(by=by, rows={key: rows[key] for key in order}, **facts)

    def csv(self) -> str:
        return csv_text([(self.by, "count"), *self.rows.items()])

    def dataframe(self) -> "DataFrame":
        """Returns the columns `by` and "count". Levels are numbers, and the other keys are text."""
        import pandas

        counts = list(self.rows.values())
        # Counts that outgrow 64 bits stay Python's integers, since a float would round them.
        count_type = "int64" if self.count < 2**63 else object
        keys = pandas.Series(list(self.rows), dtype=str).astype("int64" if self.by == "level" else str)
        return pandas.DataFrame({self.by: keys, "count": pandas.Series(counts, dtype=count_type)})

    def _repr_html_(self) -> str:
        from html import escape

        shown = list(self.rows.items())[:_MOST_SHOWN_ROWS]
        lines = "".join(f"<tr><td>{escape(key)}</td><td>{digits(count)}</td></tr>" for key, count in shown)
        remark = f"{CONVENTIONS[self.up_to]}, in {counted(len(self.rows), 'row')}"
        if len(shown) < len(self.rows):
            remark += f", of which these are the {len(shown)} rarest"
        heading = f"<tr><th>{self.by}</th><th>count</th></tr>"
        summary = paragraph(amount_text(self.count, self.complete), remark)
        return f"{summary}<table {NO_TEX}>{heading}{lines}</table>"


def _in_natural_order(keys: Collection[str]) -> list[str]:
    """Returns the keys sorted by `natural_order`. Each word becomes one character, which is far faster."""
    words = sorted(set(" ".join(keys).split()), key=natural_order)
    character = {word: chr(rank) for rank, word in enumerate(words)}.__getitem__
    return sorted(keys, key=lambda key: ("".join(map(character, key.split())), key))
