import pytest

from tests.e2e.browser.visitors import Visitor
from tests.support.browser import chromium, open_page


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens a page in a browser of its own. At the end, no console may have complained."""
    visitors = []

    def visit(server, path="/", **options):
        visitors.append(Visitor(open_page(browser, server, **{"reduced_motion": "reduce"} | options)))
        visitors[-1].page.goto(f"/#{path}")
        return visitors[-1]

    yield visit
    complaints = [error for visitor in visitors for error in visitor.complaints()]
    for visitor in visitors:
        visitor.page.context.close()
    assert complaints == []
