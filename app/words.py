"""packsat's messages name Python's options and a file's keys. The app names its own controls instead."""

import re

from packsat.models.words import sentence

# Advice that the page gives in another way, or has no control for.
_LEFT_OUT = re.compile(
    r"; `hint\(\)` tells what to take back"
    r"|[;:] (use|give one with|give) `(format|box)\b[^.;]*"
    r"|; `format=svg` draws [^.;]*"
    r"|: write a TOML file, such as .*"
    r"|; draw it, check it .*"
    r"|, or write a TOML file, such as .*"
    r"|; `problem` picks another"
    r"|^the text: "
    r"|; write a \.toml file"
    r"|^there is no packing( from this position)?: "  # the headline says so
)
_PHRASES = {
    "to let any piece be left over, try `spare`": "to let a piece be left over, allow that in the editor",
    "to let any cell stay empty, try `gaps`": "to let cells stay empty, allow that in the editor",
    "take cells out with `block`": "block cells on the table",
    "take the cell out with `block`": "block the cell on the table",
    "give `holes=1` or more": "ask for an empty cell or more",
    "leave out `with_box`": "leave out the box",
    "give the board an 'opening' instead": "give the board an opening in the editor",
    "give the board three sides": "make the puzzle solid",
    "give the board a second layer": "make the puzzle solid",
    "layers were typed in the wrong order (the bottom one comes first)": (
        "its layers were drawn in the wrong order. The editor has a button “Mirror”"
    ),
    "The format 'steps' shows how to build the position so far": "Under Solve, “Show the steps” shows how",
    "was cancelled": "was stopped",
    "mixed dimensions: ": "",
    "`start`: ": "",
    "`block`: ": "the blocked cells: ",
    "'at'": "its fixed place",
}
_CONTROLS = {
    "backend": "Back end",
    "bed": "Bed",
    "buildable": "Only those that come apart",
    "given": "Pieces on each card",
    "holes": "Empty cells",
    "open": "Pieces go in",
    "parts": "Pieces",
    "sizes": "Cells in a piece",
    "unit": "Cell size",
    "with_box": "With a box",
}
_OPTION = re.compile(r"(?<!')`(\w+)(?:=([^`]*)|\([^`]*\))?`")
_FILE_NAME = re.compile(r"[^:`]+\.\w+: ")
# A piece may be called "packing". Its name then stands in quotes, or after a hint's "place" or "take back".
_PACKING = re.compile(r"(?<![\w'-])(?<![Pp]lace )(?<![Tt]ake back )([Pp])acking(?=s?(?![\w'-]))")


def in_plain_words(message: str) -> str:
    """Returns the message as a sentence that speaks of solutions, and of the page's controls."""
    file_name = found[0] if (found := _FILE_NAME.match(message)) else ""  # it stays as it was typed
    message = _LEFT_OUT.sub("", message.removeprefix(file_name))
    for phrase, plain in _PHRASES.items():
        message = message.replace(phrase, plain)
    message = _OPTION.sub(_control, message)
    message = _PACKING.sub(lambda found: "Solution" if found[1] == "P" else "solution", message)
    if not message:
        return ""
    ended = message if message[-1] in ".?" else f"{message}."
    return file_name + ended if file_name else sentence(ended)[:-1]


def _control(option: re.Match[str]) -> str:
    name, value = option.groups()
    label = _CONTROLS.get(name, name.replace("_", " ").capitalize())
    return f"“{label}: {value}”" if value else f"“{label}”"
