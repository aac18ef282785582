import secrets

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.visitors import lose_answers


@pytest.fixture(scope="module")
def link_for(server):
    """Makes a user with a display name, and returns what follows the # of their link."""
    app = server.add_app()[0]

    def link_for(name):
        path = f"/app/players/{secrets.token_hex(4)}"
        app.ok("PUT", path, {"display_name": name})
        return app.post(f"{path}/tokens")["link"].removeprefix(f"{server.url}/#")

    return link_for


def plays_as(visitor, name):
    expect(visitor.page.locator("#account")).to_have_text(name)
    visitor.page.wait_for_url("**/#/")


def test_a_link_signs_in_one_browser_with_all_its_tabs(server, visit, link_for):
    link = link_for("North")
    first = visit(server, link)
    first.expected_errors.append("403")
    tab = first.another_tab(link)
    for each in (first, tab):
        plays_as(each, "North")
    late = visit(server, link)
    late.expected_errors.append("403")
    expect(late.page.get_by_role("main").get_by_role("alert")).to_contain_text("has been used already, or has expired")
    assert late.page.url.endswith("/#/link")


def test_whoever_is_signed_in_is_asked_first(server, visit, link_for):
    visitor, link = visit(server, link_for("North")), link_for("<b>South</b>")
    visitor.expected_errors.append("403")
    plays_as(visitor, "North")
    for answer, name in (("Stay as I am", "North"), ("Switch player", "<b>South</b>")):
        visitor.page.goto(f"/#{link}")
        expect(visitor.page.get_by_role("main")).to_contain_text("This link signs you in as <b>South</b> instead.")
        assert visitor.page.url.endswith("/#/link")
        visitor.button(answer).dblclick()
        plays_as(visitor, name)


def test_a_lost_response_is_tried_again(server, visit, link_for):
    visitor = visit(server)
    visitor.expected_errors += ["403", "ERR_FAILED"]
    visitor.page.route("**/sessions/link", lose_answers, times=1)
    visitor.page.goto(f"/#{link_for('North')}")
    plays_as(visitor, "North")
