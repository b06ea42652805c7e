"""`--help`, with the commands and the options grouped by topic."""

from collections.abc import Iterable, Mapping
from typing import Any

from typer.core import TyperCommand, TyperGroup

Topics = Mapping[str, str]  # each heading, and the names under it

_COMMANDS: Topics = {
    "Work in the browser": "app",
    "Solve a puzzle": "solve hint count fit",
    "Look at puzzles and packings": "list show draw check convert",
    "Make new puzzles": "design cards",
    "Study the encodings": "encode compare",
}
# What a command does not share with others comes first, under "Options".
_OPTIONS: Topics = {
    "The puzzle": "--pieces --box --board --grid --gaps --max-gaps --spare --block --problem --rule",
    "The output": "--format --output --open --paper --tunnels --gzip",
    "3D printing and laser cutting (stl, 3mf, cut, dxf)": "--unit --clearance --bed --with-box --slack "
    "--wall --thickness --kerf",
    "The search": "--backend --up-to --threads --time-limit --seed",
    "Long runs": "--checkpoint --scheduler",
    "Experiments with the solvers": "--encoding --sat-solver --cpsat-param --symmetry --cubes --look-ahead "
    "--no-look-ahead --precheck",
    "Messages": "--stats --solver-log --quiet --help",
}


# Typer's contexts and formatters are those of Click in some versions and its own in others, so they are Any.
class CommandsByTopic(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        rows = {name: (name, command.get_short_help_str(200)) for name, command in self.commands.items()}
        _write(formatter, _COMMANDS, rows)
        _write_section(formatter, "Other commands", _of_no_topic(_COMMANDS, rows))


class OptionsByTopic(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        rows: dict[str, Any] = {
            max(each.opts, key=len): each.get_help_record(ctx) for each in self.get_params(ctx)
        }
        _write_section(formatter, "Arguments", [rows.pop(name) for name in list(rows) if name[0] != "-"])
        _write_section(formatter, "Options", _of_no_topic(_OPTIONS, rows))
        _write(formatter, _OPTIONS, rows)


def _of_no_topic(topics: Topics, rows: Mapping[str, Any]) -> list[Any]:
    listed = " ".join(topics.values()).split()
    return [row for name, row in rows.items() if name not in listed]


def _write(formatter: Any, topics: Topics, rows: Mapping[str, Any]) -> None:
    for heading, names in topics.items():
        _write_section(formatter, heading, (rows.get(name) for name in names.split()))


def _write_section(formatter: Any, heading: str, rows: Iterable[tuple[str, str] | None]) -> None:
    if shown := list(filter(None, rows)):
        with formatter.section(heading):
            formatter.write_dl(shown)
