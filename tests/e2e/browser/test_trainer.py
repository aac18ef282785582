"""The trainer's drills, in real Chromium. The right answers come from the simulator and the engine."""

import random
import re

import pytest
from playwright.sync_api import expect

from tables.engine.cards import count
from tables.odds.strategy import LABELS
from tables.simulator.counts import COUNTS, running_count, true_count
from tests.e2e.browser.visitors import lose_answers

SMALL_PHONE = {"width": 360, "height": 640}
SEEDED = "let seed = 40; Math.random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;"
SET_HIDDEN = """hidden => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def student(server, visit):
    def student(path, **settings):
        guest = visit(server, viewport=SMALL_PHONE)
        guest.page.context.add_init_script(SEEDED)
        guest.page.clock.install()
        guest.become(server.register(), path)
        choose(guest, **settings)
        return guest

    return student


def choose(guest, **settings):
    for label, option in settings.items():
        guest.page.get_by_role("combobox", name=label.replace("_", " ")).select_option(label=option)


def cards_on_show(guest):
    return guest.page.locator(".drill .card").evaluate_all("cards => cards.map(card => card.dataset.card)")


def number_in(text, pattern):
    return float(re.search(pattern, text.replace("\N{MINUS SIGN}", "-"))[1])


def stop_the_clock(guest):
    """From here on, the page's time passes only as the test says."""
    guest.page.clock.pause_at(guest.page.evaluate("Date.now()") / 1000 + 60)


def test_the_running_count_goes_on_through_the_shoe_and_its_score_is_kept(student):
    guest = student("/trainer/running-count", Counting_system="Halves", Pace="At your word", Cards_at_once="4")
    page, seen = guest.page, []

    def count_twelve_cards():
        for shown in (4, 8, 12):
            expect(page.locator("figcaption")).to_have_text(f"{shown} of 12")
            seen.extend(cards_on_show(guest))
            guest.button("Deal").dblclick()
        guest.reads("What is the running count?")
        return running_count(COUNTS["halves"], seen)

    guest.click("Start")
    right = count_twelve_cards()
    guest.check_access()
    page.keyboard.type("x\n")
    guest.is_alerted("Give a number")
    whole = str(int(abs(right)))
    guest.click("Delete", *whole, *["½"] * bool(right % 1), *["Change the sign"] * (right < 0))
    guest.button("Check").dblclick()
    guest.reads("Right.")

    guest.press("n", "Next cards")
    right = count_twelve_cards()
    page.keyboard.type(f"{right + 1}\n")
    guest.reads("Wrong.")
    assert number_in(page.get_by_role("status").inner_text(), r"count is (\S+),") == right
    assert cards_on_show(guest) == seen[12:]

    tab = guest.another_tab("/trainer/running-count")
    expect(tab.page.locator(".score")).to_contain_text("1 of 2 right, 0 in a row (best 1)")
    tab.click("Reset", "Reset the score")
    expect(page.locator(".score")).not_to_contain_text("right")


def test_cards_come_at_the_chosen_pace_and_wait_for_a_hidden_tab(student):
    guest = student("/trainer/running-count", Counting_system="KO", Pace="2 s a card")
    page = guest.page
    page.get_by_label("A shoe starts at").fill("-20")
    page.keyboard.press("Tab")
    guest.reads("Start from \N{MINUS SIGN}20")
    stop_the_clock(guest)
    guest.click("Start")
    place = page.locator("figcaption")
    expect(place).to_have_text("1 of 12")
    page.clock.run_for(5000)
    expect(place).to_have_text("3 of 12")

    page.evaluate(SET_HIDDEN, True)
    page.clock.run_for(60_000)
    page.evaluate(SET_HIDDEN, False)
    expect(place).to_have_text("3 of 12")
    guest.press("p", "Go on")
    page.clock.run_for(18_000)
    guest.reads("What is the running count?")

    guest.follow("True count")
    guest.reads("KO is unbalanced, so it has no true count")
    page.go_back()
    guest.reads("These are the tags of KO")


def test_the_true_count_is_the_simulators_and_has_a_clock(student):
    guest = student("/trainer/true-count", Counting_system="Halves", Time_to_answer="5 seconds")
    page = guest.page
    stop_the_clock(guest)
    for label in ["Start", *["Next count"] * 7]:
        guest.press("n", label)
        guest.reads("what is the true count?")
        question = page.get_by_role("status").inner_text()
        running, decks = number_in(question, r"count (\S+),"), number_in(question, r"(\S+) decks? left")
        page.keyboard.type(f"{true_count(running, int(52 * decks))}\n")
        guest.reads("Right.")
        page.clock.run_for(1000)  # past the time of a double press

    guest.press("n", "Next count")
    page.evaluate(SET_HIDDEN, True)
    page.clock.run_for(60_000)
    page.evaluate(SET_HIDDEN, False)
    page.clock.run_for(4900)
    guest.reads("what is the true count?")
    page.clock.run_for(100)
    guest.reads("Too slow.")

    guest.press("n", "Next count")
    page.clock.run_for(1000)
    guest.follow("Running count")  # the question that was left is not counted
    guest.reads("These are the tags")
    page.clock.run_for(60_000)
    page.go_back()
    expect(page.locator(".score")).to_contain_text("8 of 9 right")


def test_pasted_indices_are_drilled_on_both_sides_of_their_counts(student):
    guest = student("/trainer/indices")
    page = guest.page
    guest.expected_errors = ["400", "net::ERR_"]
    guest.reads("18 plays to learn.")
    choose(guest, Plays="My own")
    lines = page.get_by_label("Your plays")
    lines.fill("16,T,<b>fold,>=0")
    guest.click("Drill these plays")
    guest.is_alerted('Line 1: "<b>fold" is no move.')
    # The last line cannot come up, but it tells that this game has surrender.
    lines.fill("insurance,A,take,>=3\n16,T,stand,>=0 # the best known\n15,T,hit,<0\n21,T,surrender,>=0")
    page.route("**/trainer/indices", lose_answers, times=1)
    guest.click("Drill these plays")
    guest.reads("3 plays to learn. 1 more cannot come up in this game.")

    page.reload()
    # By the dealer's card and the total: the index, the move below it, and the move from it up.
    plays = {"A": (3, "No insurance", "Insure"), 16: (0, "Hit", "Stand"), 15: (0, "Hit", "Surrender")}
    unasked = {(hand, is_up) for hand in plays for is_up in (False, True)}
    guest.click("Start")
    while unasked:
        guest.reads("true count")
        expect(page.locator(".count")).to_be_visible()
        up_card, _, *cards = cards_on_show(guest)
        hand = "A" if up_card[0] == "A" else count(cards)[0]
        is_up = number_in(page.locator(".count").inner_text(), "(.*)") >= plays[hand][0]
        unasked.discard((hand, is_up))
        guest.click(plays[hand][1 + is_up])
        guest.reads("Right.")
        guest.press("Enter", "Next hand")
    guest.check_access()


def test_the_strategy_drill_shows_both_cards_in_double_exposure(student):
    guest = student("/trainer", Game="Double Exposure")
    expect(guest.page.locator(".note")).to_contain_text("The rules are those of Double Exposure")
    up_card, hole_card, *_ = (LABELS[card].replace("T", "10") for card in cards_on_show(guest))
    guest.reads(f"against {up_card}-{hole_card}: what is your move?")
    guest.click("Stand")
    expect(guest.page.locator(".score")).to_contain_text("of 1 right")


@pytest.mark.parametrize(
    ("table", "situations"),
    [("spanish21", {"double", 3, 4, 5, 6, None}), ("freebet", {"split", None}), ("exposure", {None})],
)
def test_the_hands_of_the_further_charts_are_dealt_by_the_engine(student, table, situations):
    page = student("/trainer/true-count").page
    load = """async (id) => {
        const { get } = await import("/static/web/api/api.js");
        const { chartDeals } = await import("/static/web/trainer/chart-deals.js");
        const [game, odds, { games }] = await Promise.all([`/tables/${id}`, `/tables/${id}/odds`, "/trainer"].map((path) => get(path)));
        return [chartDeals(odds, game.rules).map(({ cell }) => cell), { game, deck: games[game.variant].deck, chart: odds.chart }];
    }"""  # noqa: E501
    deal = """async ([cell, from]) => (await import("/static/web/trainer/hand-question.js")).dealCell(cell, from)"""
    cells, source = page.evaluate(load, table)
    by_situation = {}
    for cell in cells:
        by_situation.setdefault(cell.get("after") or cell.get("size"), []).append(cell)
    assert set(by_situation) == situations
    for cell in (cell for each in by_situation.values() for cell in random.Random(40).sample(each, 3)):
        dealt = page.evaluate(deal, [cell, source])
        hand, after = dealt["hand"], cell.get("after")
        assert [LABELS.get(card) for card in dealt["dealer"]] == [cell["up_card"], cell.get("hole_card")]
        if cell["kind"] == "pairs":
            assert [LABELS[card] for card in hand["cards"]] == 2 * [cell["row"]]
        else:
            assert (hand["total"], hand["soft"]) == (int(cell["row"]), cell["kind"] == "soft")
        assert len(hand["cards"]) == cell.get("size", 3 if after == "double" else 2)
        assert (hand["bet"] == "0.00") == (after == "split")
        assert (set(dealt["advice"]["ev"]) == {"stand", "surrender"}) == (after == "double")
