"""The strategy card on paper, from the command and from a table's Rules."""

import re

import pytest
from playwright.sync_api import expect

from tables.engine.variants import VARIANTS
from tables.odds.analysis import analyse
from tables.odds.card import card_page


def sheets(page):
    return [len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) for paper in ("A4", "Letter")]


def card_of(name, **more):
    rules = VARIANTS[name].rules_type()
    return card_page(VARIANTS[name], rules, analyse(rules).figures, **more)


@pytest.mark.parametrize("name", ["blackjack", "spanish21", "freebet", "exposure"])
def test_a_card_fills_one_page_with_any_number_of_indices(browser, name):
    with browser.new_page() as page:
        for number in (18, 1000):
            page.set_content(card_of(name, indices=["16 against T: surrender at -10 or more"] * number))
            assert sheets(page) == [1, 1]


def test_the_rules_print_as_the_same_card(server, visit, browser):
    guest = visit(server, server.register().open_table(variant="spanish21"))
    page = guest.page
    guest.click("Rules")
    expect(guest.button("Print a card")).to_be_visible()
    expect(card := page.locator(".strategy-card article")).to_be_hidden()

    page.emulate_media(media="print")
    expect(card.locator("td.S").first).to_have_css("background-color", "rgb(247, 220, 111)")
    expect(card).to_be_visible()
    expect(page.get_by_role("heading", name="At this table")).to_be_hidden()
    expect(page.locator("main")).to_be_hidden()
    assert sheets(page) == [1, 1]
    with browser.new_page() as written:
        written.set_content(card_of("spanish21"))
        assert card.inner_html() == written.locator("article").inner_html()


def test_the_rules_of_a_game_without_odds_print_as_text(server, visit):
    guest = visit(server, server.register().open_table(variant="pontoon"))
    guest.click("Rules")
    guest.page.emulate_media(media="print")
    expect(guest.page.get_by_role("heading", name="At this table")).to_have_css("color", "rgb(0, 0, 0)")
    expect(guest.page.locator("main")).to_be_hidden()
