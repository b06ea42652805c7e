import pytest
from browsers import BROWSERS, browser_named
from web_browser import Page

import packsat


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request):
    with browser_named(request.param) as started:
        yield started


@pytest.fixture
def visit(browser, tmp_path):
    """Opens the page of a packing or a puzzle, or a page's text. It must log no error, and fetch nothing."""
    pages, path = [], tmp_path / "page.html"

    def check_last():
        assert not pages or (pages[-1].errors(), pages[-1].requests() - {path.as_uri()}) == ([], set())

    def open_page(subject, **settings):
        check_last()
        path.write_text(subject if isinstance(subject, str) else packsat.render(subject, "html"), "utf-8")
        pages.append(Page(browser, path.as_uri(), **settings))
        return pages[-1]

    yield open_page
    check_last()
