"""Luck and skill, the trainer, the leaderboard, limits and deletion, in real Chromium."""

import json

import pytest
from playwright.sync_api import expect

from tables.engine.cards import count
from tables.odds.strategy import LABELS
from tests.e2e.browser.visitors import PHONE, lose_answers
from tests.support.servers import eventually

TWO_TENS_AGAINST_A_SIX = "KS 6C QH 9D 5H"


def stack_own_table(server, player, cards):
    """No request can choose the cards of a table that plays for bankrolls."""
    where = f"WHERE id = '{player.get('/tables/@me')['id']}'"
    ((state,),) = server.site.query(f"SELECT CAST(state AS TEXT) FROM tables_table {where}")
    stacked = json.dumps(json.loads(state) | {"script": cards.replace(" ", "")})
    server.site.query(f"UPDATE tables_table SET state = '{stacked}' {where}")


def test_a_mistake_is_priced_at_the_table_shown_under_bankroll_and_trained(server, visit):
    player = server.register()
    player.patch("/me", display_name="<img src=x>")
    stack_own_table(server, player, TWO_TENS_AGAINST_A_SIX)
    guest = visit(server, viewport=PHONE).become(player, "/tables/@me")
    guest.expected_errors = ["net::ERR_", "409"]  # a quick move can overtake the request for its price
    page = guest.page
    page.get_by_role("switch", name="Show what moves cost").click()
    guest.bet(100)
    guest.click("Hit")
    expect(page.locator(".move-cost")).to_contain_text("Hitting cost 155.51 on average. Standing was best.")

    eventually(lambda: player.get("/me/mistakes")["results"])
    guest.follow("Bankroll")
    expect(page.get_by_role("region", name="Luck or skill")).to_contain_text("1 mistake in 1 decision cost you 155.51")
    expect(page.get_by_role("region", name="Worth over time")).to_contain_text("Worth 900.00Expected 999.60")
    expect(page.locator(".mistaken")).to_have_text("Syour mistake 1")
    guest.click("Open")
    expect(page.get_by_role("region", name="Visits").get_by_role("img")).to_have_count(3)

    page.route("**/bet", lose_answers, times=1)
    guest.follow("Train these hands")
    guest.reads("20 against a 6: what is your move? You have got this one wrong at the tables.")
    guest.has_moves("Hit", "Stand", "Double", "Split")
    guest.button("Hit").dblclick()
    guest.reads("Wrong. Hitting cost 155.51 on average. Standing was best.")
    guest.check_access()
    for _ in range(3):
        guest.press("n", "Next hand")
        guest.press("s", "Stand")
    page.reload()
    guest.reads("20 against a 6: what is your move? You missed this one here before.")
    guest.click("Stand")
    guest.reads("Right.")
    expect(page.locator(".score")).to_contain_text("of 5 right")
    eventually(lambda: not player.get("/tables?practice=true")["results"])
    assert player.get("/me/stats")["decisions"] == 1

    guest.follow("Bankroll")  # the worst hand comes first again, though it was the last one asked
    guest.follow("Train these hands")
    guest.reads("20 against a 6: what is your move? You have got this one wrong at the tables.")

    guest.follow("Leaders")
    guest.follow("Around me")
    expect(page.locator("tr.me")).to_contain_text("<img src=x> (you)")
    guest.follow("Accuracy")
    expect(page.get_by_text("You are not on this board.")).to_be_visible()
    page.go_back()
    expect(page.locator("tr.me")).to_contain_text("100.00")


def test_bankroll_names_private_tables_starts_at_the_grant_and_shows_a_late_grade(server, visit):
    player = server.register()
    server.admin().post(f"/players/{player.name}/adjustments", amount=-999, reason="A test")
    player.post("/me/refill")
    table = player.post("/tables", name="<b>Friday</b> night", private=True)["id"]
    player.post(f"/tables/{table}/join", buy_in=20)
    stack_own_table(server, player, TWO_TENS_AGAINST_A_SIX)
    player.post("/tables/@me/bet", amount=10)
    guest = visit(server, viewport=PHONE).become(player, "/limits")
    page, asked = guest.page, []
    page.get_by_role("heading", level=1).wait_for()
    page.on("request", lambda request: asked.append(request.url))

    # The page is first told of an ungraded hand and no mistake, as it is in the seconds before the grader comes.
    player.post("/tables/@me/hit")
    eventually(lambda: player.get("/me/mistakes")["results"])
    ungraded = player.get("/me/stats") | {"ungraded_hands": 1, "ungraded_net": "-10.00", "luck": None}
    page.route("**/me/stats?", lambda route: route.fulfill(json=ungraded), times=1)
    page.route("**/me/mistakes?*", lambda route: route.fulfill(json={"results": []}), times=1)
    guest.follow("Bankroll")
    expect(page.locator(".mistaken")).to_have_text("Syour mistake 1")

    expect(page.get_by_role("img", name="Your worth went from 1000.00 before play")).to_be_visible()
    for part in (page.locator(".seated-at"), *(page.get_by_role("region", name=each) for each in ("Visits", "Ledger"))):
        expect(part).to_contain_text("<b>Friday</b> night")
    expect(page.locator("main")).not_to_contain_text(table)
    assert [url for url in asked if "/tables?" in url and not url.endswith("limit=1")] == []
    guest.check_access()


def test_the_trainer_finds_cards_for_every_cell_of_the_chart(server, visit):
    deal_every_cell = """async () => {
        const { cardsFor } = await import("/static/web/trainer/trainer-cards.js");
        const { chart } = await (await fetch("/api/v1/tables/classic/odds")).json();
        const { deck } = (await (await fetch("/api/v1/trainer")).json()).games.blackjack;
        const cells = Object.entries(chart).flatMap(([kind, rows]) => Object.entries(rows).flatMap(([row, moves]) =>
            Object.keys(moves).flatMap((up_card) => ["hit", "stand"].map((best) => ({ kind, row, up_card, best })))));
        return cells.filter(({ row }) => row !== "21").map((cell) => [cell, cardsFor(cell, chart, deck)]);
    }"""
    deals = visit(server).page.evaluate(deal_every_cell)
    assert len(deals) == (17 + 9 + 10) * 10 * 2
    for cell, deal in deals:
        cards = deal["cards"]
        assert len({*cards, deal["upCard"], deal["holeCard"]}) == len(cards) + 2
        assert LABELS[deal["upCard"]] == cell["up_card"]
        if cell["kind"] == "pairs":
            assert [LABELS[card] for card in cards] == 2 * [cell["row"]]
        else:
            assert count(cards) == (int(cell["row"]), cell["kind"] == "soft")


@pytest.mark.slow
def test_a_limit_a_break_and_a_deletion_whose_answer_is_lost(server, visit):
    player = server.register()
    guest = visit(server, viewport=PHONE).become(player, "/limits")
    guest.expected_errors = ["net::ERR_", "401", "409"]
    page = guest.page
    limit = page.get_by_role("group", name="Bet limit")
    for button, amount in (("Set", "5"), ("Change", "50")):
        limit.get_by_role("button", name=button).click()
        page.get_by_label("Amount").fill(amount)
        guest.click("Save")
    expect(limit).to_contain_text("It rises to 50.00")

    tab = guest.another_tab("/tables/@me")
    tab.bet(10)
    tab.is_alerted("Your bet limit is 5.00")
    guest.click("Take a break", "Start my break")
    expect(page.get_by_text("You are on a break until")).to_be_visible()
    tab.bet(5)
    tab.is_alerted("You are on a break until")

    def lose_the_first_deletion(route):
        if route.request.method != "DELETE" or player.send("GET", "/me").status_code == 401:
            return route.continue_()
        return lose_answers(route)

    page.route("**/api/v1/me", lose_the_first_deletion)
    guest.click("Delete my account")
    page.get_by_label("Type your username").fill(player.name)
    guest.click("Delete for good")
    guest.is_told("Your account is deleted")
    expect(tab.button("Sign in")).to_be_visible()
    player.refused("not_authenticated", "/me", method="GET")
