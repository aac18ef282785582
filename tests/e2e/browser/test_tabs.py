"""Several tabs of one browser, and a session that ends elsewhere."""

import re

import pytest
from playwright.sync_api import expect

API_WORDS = re.compile(r"/api/|Bearer|POST|PATCH|\w+_\w+:|username:")
DEAF = "BroadcastChannel.prototype.postMessage = () => {}"


def test_a_second_tab_becomes_the_same_guest(server, visit):
    owner = server.register()
    first = visit(server, owner.open_table())
    second = first.another_tab(owner.open_table())
    second.click("Sit down")  # and leaves the question open
    first.sit_down()
    second.is_told(f"You are playing as {first.name}")
    expect(second.page.get_by_role("dialog")).to_have_count(0)
    second.click("Sit down")
    second.sees(4, name=first.name)


@pytest.mark.slow
def test_also_if_it_has_heard_nothing(server, visit):
    owner = server.register()
    first = visit(server, owner.open_table())
    first.page.evaluate(DEAF)
    second = first.another_tab(owner.open_table())
    second.reads("Waiting for players.")
    first.sit_down()
    second.click("Sit down")
    second.sees(4, name=first.name)
    second.reads("Place your bet.")


@pytest.mark.slow
def test_eight_tabs_at_eight_tables_all_follow_and_move(server, visit):
    player = server.register()
    tables = [player.open_table("TS 9C TH 9D") for _ in range(8)]
    first = visit(server).become(player, tables[0])
    tabs = [first, *map(first.another_tab, tables[1:])]
    for tab, table in zip(tabs, tables, strict=True):
        tab.reads("Waiting for players.")
        player.post(f"{table}/join")
    for tab in tabs:
        tab.bet(10)
        tab.reads("Your turn: 20.")
    for tab, table in zip(tabs, tables, strict=True):
        player.post(f"{table}/stand")
        expect(tab.page.get_by_role("log")).to_contain_text(f"{player.name} won 10.00.")


@pytest.mark.slow
def test_a_page_that_is_signed_out_elsewhere_says_so_and_offers_the_way_back(server, visit):
    player = server.register()
    table = player.open_table()
    player.post(f"{table}/join")
    at_table, at_bankroll = visit(server).become(player, table), visit(server).become(player, "/bankroll")
    at_bankroll.expected_errors = at_table.expected_errors = ["401"]
    at_table.reads("Place your bet.")
    at_bankroll.click("Sign out")
    player.ok("PUT", "/me/password", {"password": "a new one"})
    at_bankroll.page.get_by_role("dialog").get_by_role("button", name="Sign out").click()
    expect(at_bankroll.button("Get a bankroll")).to_be_visible()

    at_table.is_told("You were signed out")
    at_table.click("Sit down", "Use my password")
    at_table.page.get_by_label("Password").fill("a new one")
    at_table.give_name()
    at_table.reads("Place your bet.")
    expect(at_table.page.locator(".toasts")).to_have_text("")


def test_no_refusal_reaches_a_player_in_the_apis_words(server, visit):
    player, other = server.register(), server.register()
    table, pontoon = player.open_table(), player.open_table(variant="pontoon")
    for each in (table, pontoon):
        player.post(f"{each}/join", buy_in=5)
    player.ok("PUT", "/me/password", {"password": "a good password"})
    for _ in range(48):
        player.open_table()
    refusals = [
        server.visitor.send("GET", "/me"),
        server.visitor.send("POST", "/sessions"),
        server.visitor.send("POST", "/sessions", {"username": "a", "password": "b"}),
        server.visitor.send("GET", "/tables/nothing"),
        server.visitor.send("POST", "/players", {"username": player.name}, {"Idempotency-Key": "short"}),
        other.send("POST", f"{table}/hit"),
        other.send("PATCH", table, {"name": "Mine"}),
        other.send("POST", "/tables", {"name": "T", "practice": True, "players": ["A", "a"]}),
        other.send("POST", "/tables", {"name": "T", "practice": True, "rules": {"min_bet": 900}}),
        player.send("PUT", "/me/password", {"password": "new", "current_password": "wrong"}),
        player.send("POST", f"{table}/bet", {"amount": 10}),
        player.send("POST", f"{pontoon}/bet", {"amount": 1}),
        player.send("POST", "/tables", {"name": "T", "practice": True}),
    ]
    in_words = """async (problems) => {
        const { Problem } = await import("/static/web/api/problems.js");
        return problems.map((problem) => new Problem(problem).message);
    }"""
    shown = visit(server).page.evaluate(in_words, [each.json() for each in refusals])
    assert [words for words in shown if API_WORDS.search(words) or "did not work" in words] == []
    assert shown[4] == f"The name {player.name} is taken."
    assert shown[-3].endswith("which is 5.00 short. Add chips first.")
    assert shown[-1].endswith("End one of your open games under Practice.")
