"""What can be said of the web page without a browser."""

import re

from move_samples import burr
from picture_samples import chain_links, packing_of

import packsat
from packsat.decoders.solid.web_data import packing_data


def test_a_page_without_steps_is_announced(caplog):
    packsat.render(burr(), "html")
    assert caplog.messages == []
    packsat.render(chain_links(), "html")
    assert "cannot be put together" in caplog.text


def test_a_page_without_steps_says_so_in_two_sentences():
    sticks = burr()
    for open in None, "top":
        data = packing_data(packing_of({it.name: it.shape for it in sticks.pieces}, (6, 6, 6)), open)
        assert data["steps"] == []
        assert re.fullmatch(r"There are no steps[^.]{,90}\. [^.]{,70}\.", data["note"])


def test_the_modules_are_joined_into_a_script_that_imports_nothing():
    (script,) = re.findall(r'<script type="module">(.*?)</script>', packsat.render(burr(), "html"), re.DOTALL)
    assert not re.search(r"^(import|export)\b", script, re.MULTILINE)
    names = re.findall(r"^(?:const|let|class|function) (\w+)", script, re.MULTILINE)
    assert len(names) == len(set(names))
    assert "Player" in names
