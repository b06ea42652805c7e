"""The XML of a BurrTools file as a tree. Saved solutions can outweigh the puzzle by far, and are skipped."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, TreeBuilder
from xml.parsers import expat

from packsat.models import limits
from packsat.models.errors import InputError

_MOST_PARTS = 400_000  # tags and attributes
_MOST_WITH_SOLUTIONS = 1_000_000_000  # characters
_DEEPEST_SOLUTION = 2 * limits.PIECES  # a disassembly is nested once for each piece
_MOST_IN_NAMES = 10_000  # characters; the parser remembers each name that it meets


def parse_xml(blocks: Iterable[str]) -> Element:
    """Returns the root. A <solutions> that has any content is left with one empty <solution>."""
    try:
        return _Parser().parse(blocks)
    except expat.ExpatError as error:
        raise InputError(f"not valid XML: {expat.ErrorString(error.code)}", f"line {error.lineno}") from None


class _Parser:
    """Expands no entities and no namespaces, since either can make a small file fill the memory."""

    def __init__(self) -> None:
        self._builder = TreeBuilder()
        self._names: dict[str, str] = {}
        self._expat = expat.ParserCreate(intern=self._names)
        self._expat.buffer_text = True
        self._expat.StartDoctypeDeclHandler = self._refuse_document_type
        self._depth = self._parts = self._kept_characters = self._since_a_tag = 0
        self._depth_in_solutions = 0
        self._solutions = Element("solutions")
        self._keep()

    def parse(self, blocks: Iterable[str]) -> Element:
        total = 0
        for block in blocks:
            total += len(block)
            self._since_a_tag += len(block)  # the parser holds an unfinished tag or comment in memory
            limits.require_within(total, _MOST_WITH_SOLUTIONS, "or more characters with the saved solutions")
            limits.require_within(self._since_a_tag, limits.FILE_BYTES, "or more characters in one element")
            self._expat.Parse(block, False)
            limits.require_within(sum(map(len, self._names)), _MOST_IN_NAMES, "characters in names of tags")
        self._expat.Parse("", True)
        return self._builder.close()

    def _refuse_document_type(self, name: str, *_: object) -> None:
        if name.lower() == "html":
            raise InputError("it is a web page (HTML); if you followed a link to a puzzle, download its file")
        raise InputError(
            "a BurrTools file has no DOCTYPE or entities", f"line {self._expat.CurrentLineNumber}"
        )

    def _keep(self) -> None:
        self._expat.StartElementHandler, self._expat.EndElementHandler = self._start, self._end
        self._expat.CharacterDataHandler = self._text

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._since_a_tag = 0
        self._depth += 1
        self._parts += 1 + len(attributes)
        limits.require_within(self._depth, limits.NESTING, "levels of nesting")
        limits.require_within(self._parts, _MOST_PARTS, "or more XML tags and attributes")
        self._count_kept(sum(map(len, attributes.values())))
        element = self._builder.start(tag, attributes)
        if tag == "solutions":
            self._solutions = element
            self._expat.StartElementHandler, self._expat.EndElementHandler = self._skip_start, self._skip_end
            self._expat.CharacterDataHandler = None

    def _end(self, tag: str) -> None:
        self._depth -= 1
        self._builder.end(tag)

    def _text(self, text: str) -> None:
        self._count_kept(len(text))
        self._builder.data(text)

    def _count_kept(self, characters: int) -> None:
        self._kept_characters += characters
        limits.require_within(self._kept_characters, limits.FILE_BYTES, "or more characters of the puzzle")

    def _skip_start(self, *_: object) -> None:
        self._since_a_tag = 0
        self._depth_in_solutions += 1
        limits.require_within(self._depth_in_solutions, _DEEPEST_SOLUTION, "levels of nesting in a solution")
        if not len(self._solutions):
            SubElement(self._solutions, "solution")

    def _skip_end(self, tag: str) -> None:
        if self._depth_in_solutions:
            self._depth_in_solutions -= 1
        else:
            self._keep()
            self._end(tag)
