"""What the header of a cut list says: the role and the unit of each column."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

SIDES = ("width", "length", "height", "depth")  # in the order of the axes that they take
NAMES = ("name", "description", "id")  # the first that a table has names its pieces
UNIT = r"""mm|cm|m|inches|inch|in|ft|px|["”″]"""

_THING = "(part|piece|panel|item|box|component)"
_WHICH = f"({_THING}|cut|cutting|finish|finished|final)?"
# Each pattern is for a heading in lower case, without accents, spaces, punctuation or a unit.
_ROLES = {
    "width": f"{_WHICH}(width|wide|wid|breadth|w|b|breite|largeur|ancho)",
    "length": f"{_WHICH}(length|long|len|l|lange|laenge|longueur|largo)",
    "height": f"{_WHICH}(height|high|hgt|ht|h|hohe|hoehe|hauteur|alto)",
    "depth": f"{_WHICH}(depth|deep|d|tiefe|profondeur)",
    "thickness": f"{_WHICH}(thickness|thick|thk|t|dicke|starke|epaisseur|espesor)",
    "size": f"{_WHICH}(size|dimensions?)",
    "quantity": f"{_THING}?(quantity|qty|qnty|q|count|copies|amount|demand|pcs|pieces)(required|needed)?"
    f"|(no|number)(off|of{_THING}s|ofcopies)"
    "|anzahl|anz|menge|stue?ck(zahl)?|stc?k(zahl)?|quantite|qte|nbre|cantidad|cant",
    "number": "#|n|no|nr|num|number",  # of copies, or of the row
    "unit": "units?|uom|(mass)?einheit|unite|unidad",
    "name": f"{_THING}?(name|label)|nom|nombre",
    "description": f"{_THING}?(description|desc)|title|designation|bezeichnung",
    "id": f"{_THING}(id|no|number|#)?|id|ref|reference|teil",
}


@dataclass(frozen=True)
class Column:
    """A column of a cut list. `role` is a key of `_ROLES`, or empty for a heading that is not known."""

    index: int
    heading: str
    role: str
    unit: str

    @property
    def title(self) -> str:
        return repr(self.heading[:50]) if self.heading else f"number {self.index + 1}"


def read_columns(headings: Sequence[str]) -> list[Column]:
    return [Column(index, text, _role(text), unit_in(text)) for index, text in enumerate(headings)]


def having(columns: Sequence[Column], *roles: str) -> list[Column]:
    """Returns the columns with these roles, in the order of the roles."""
    return [column for role in roles for column in columns if column.role == role]


def unit_in(text: str) -> str:
    """Returns the unit that the text names, or "". The last one counts, since "in mm" has two."""
    units = [word for word in _words(text) if re.fullmatch(UNIT, word)]
    return re.sub('inch.*|["”″]', "in", units[-1]) if units else ""


def _role(heading: str) -> str:
    """Returns the key of `_ROLES` that the heading stands for, or ""."""
    words = _words(re.sub(r"[(\[][^()\[\]]*[)\]]", " ", heading))
    key = "".join(word for word in words if not re.fullmatch(UNIT, word))
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, key)), "")


def _words(text: str) -> list[str]:
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", text)
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", spaced))
    return re.findall(r'[^\W\d_]+|\d+|[#"”″]', unaccented.casefold())
