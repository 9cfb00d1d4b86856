import pytest
from playwright.sync_api import expect, sync_playwright

from tests.gallery.console.rig import SIZES, Gallery, chromium
from tests.needs import program

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    program("chromium")
    with sync_playwright() as playwright:
        yield chromium(playwright)


@pytest.fixture
def visit(browser):
    """Opens an address in a new profile. Any error in a page's scripts fails the test."""
    contexts, errors = [], []

    def visit(url, size="laptop", **options):
        viewport = dict(zip(("width", "height"), SIZES[size], strict=True))
        contexts.append(browser.new_context(viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", errors.append)
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture(scope="module")
def _among_stand_ins(tmp_path_factory):
    with Gallery(tmp_path_factory.mktemp("gallery")) as gallery:
        yield gallery


@pytest.fixture
def gallery(_among_stand_ins):
    """A console with no changes, whose three peers are stand-ins with nothing to say."""
    gallery = _among_stand_ins
    gallery.tracker.says = gallery.mapper.says = gallery.generator.says = []
    gallery.ask("DELETE", "/api/settings")
    return gallery.started()
