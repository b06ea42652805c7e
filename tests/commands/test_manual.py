"""Runs the examples of the README and the docs. Fences marked `sh` are for things that a test cannot do."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from running import run

import packsat
from packsat.encoders.formulas.encodings import ENCODINGS

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
TIMING = re.compile(r" \(\w+, [\d.]+ s\)")


def fences(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def pages_with(language):
    def marks(page):
        """A comparison starts a process for each of its runs."""
        return [pytest.mark.slow] if re.search(r"packsat[ .]compare", "".join(fences(page, language))) else []

    pages = [pytest.param(page, marks=marks(page), id=page.name) for page in PAGES if fences(page, language)]
    return pytest.mark.parametrize("page", pages)


@pages_with("python")
def test_python(page, in_scratch):
    known, names = set(ENCODINGS), {}
    try:
        for code in fences(page, "python"):
            exec(code, names)
    finally:
        for added in set(ENCODINGS) - known:
            del ENCODINGS[added]


@pages_with("toml")
def test_puzzles(page):
    assert all(packsat.loads(text).pieces for text in fences(page, "toml"))


@pages_with("console")
def test_commands(page, in_scratch):
    shutil.copytree(ROOT / "examples", "examples")
    for example in re.split(r"^\$ ", "".join(fences(page, "console")), flags=re.MULTILINE)[1:]:
        command, *shown = example.splitlines()
        if command.startswith("cat "):  # the page shows a file that the reader is to type
            file = Path(command.removeprefix("cat "))
            assert file.parent.name != "examples" or file.read_text().splitlines() == shown
            file.write_text("".join(f"{line}\n" for line in shown))
            continue
        result = run(*shlex.split(command.removeprefix("packsat ")))
        assert result.exit_code == 0, command
        if "cpsat" in command:  # its threads race, so any packing may come
            assert not shown or list(map(len, shown)) == list(map(len, result.stdout.splitlines())), command
        else:
            assert TIMING.sub("", "".join(f"{line}\n" for line in shown)) in TIMING.sub("", result.output), (
                command
            )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        assert not anchor or anchor in anchors(file), f"{target}#{anchor}"


def test_the_api_page_names_all_that_is_public():
    page = (ROOT / "docs" / "api.md").read_text("utf-8")
    assert [name for name in packsat.__all__ if not re.search(rf"[`.]{name}\b", page)] == []
