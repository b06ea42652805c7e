"""Challenge cards as text, as JSON, or as a booklet with the solutions at the back."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from packsat.decoders.drawing.captions import conditions, name_and_use
from packsat.decoders.drawing.style import Style
from packsat.decoders.endings import picture_by_ending
from packsat.decoders.registry import FORMATS
from packsat.models.card import HOLD, Card
from packsat.models.errors import InputError, import_extra, warn_of_idle

_FORMATS = ("grid", "json", "svg", "pdf")


def booklet_format(name: str | None, path: Path | None) -> str:
    """Returns the format of that name, or else the one that the file's ending stands for, or else "grid"."""
    by_ending = picture_by_ending(path.suffix.lower(), is_format_named=False) if path else None
    if path and path.suffix.lower() in (".gz", ".svgz"):
        raise InputError("cards are not compressed: leave out the last ending", path)
    if name and by_ending and name != by_ending:
        raise InputError(f"the ending is that of the format {by_ending}, not {name}", path)
    if (name := name or by_ending or "grid") not in _FORMATS:
        raise InputError(f"cards cannot be written as {name!r}; choose from {', '.join(_FORMATS)}")
    if name == "pdf":
        import_extra("typst", "print", "the pdf format")
    return name


def booklet(cards: Sequence[Card], format: str, style: Style) -> str | bytes:
    """Returns the cards in that format. A notice names each option that they have no use for."""
    for option in style.changed_options():
        if option != "paper":
            warn_of_idle(f"`{option}`", "it is not for cards")
        elif format not in ("svg", "pdf"):
            warn_of_idle("`paper`", f"the format is {format}, and it is for svg, pdf")
    if format == "json":
        records = (json.loads(_drawn(card, format)) | {"difficulty": card.difficulty} for card in cards)
        return "".join(f"{json.dumps(record)}\n" for record in records)
    if format == "grid":
        return "\n".join(_as_text(cards, style.colour))
    from packsat.decoders.svg.sheets.booklet import as_pdf, as_svg

    return (as_pdf if format == "pdf" else as_svg)(cards, style.paper)


def _as_text(cards: Sequence[Card], colour: bool) -> Iterator[str]:
    """Yields each card. Its words hold a colon, so that the whole card can be read back as a position."""
    for number, card in enumerate(cards, 1):
        left = ", ".join(map(name_and_use, card.pieces_left))
        notes = [*conditions(card.position.puzzle), *[HOLD] * card.must_be_held]
        below = "".join([f"Pieces left: {left}\n", *(f"Note: {note}\n" for note in notes)])
        yield f"Card {number}: {card.tier}\n{_drawn(card, 'grid', colour)}{below}"


def _drawn(card: Card, format: str, colour: bool = False) -> str:
    return str(FORMATS[format].load().draw(card.position, Style(colour))[0].content)
