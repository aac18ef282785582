"""A double click is one move. The page's clock is held, so that the gap between two presses is exact."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.visitors import PHONE


def moves(player, table):
    events = player.get(f"{table}/events")["results"]
    return [event.get("action", "bet") for event in events if event["type"] in ("move", "bet")]


def seated(server, visit, script, *, options=None, **rules):
    player = server.register()
    table = player.open_table(script, **rules)
    if "players" not in rules:
        player.post(f"{table}/join")
    guest = visit(server, **options or {}).become(player, table)
    guest.reads("lace your bet.")
    guest.page.clock.install(time=0)
    guest.page.clock.pause_at(60)
    return guest, player, table


def presser(guest, how, label, key):
    """A press on the place where the button is now."""
    box = guest.button(label).bounding_box()
    place = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    return {
        "mouse": lambda: guest.page.mouse.click(*place),
        "touch": lambda: guest.page.touchscreen.tap(*place),
        "key": lambda: guest.page.keyboard.press(key),
    }[how]


def press_twice(guest, press, gap, then_reads):
    """The worst case: the answer has come, and the new buttons are there."""
    with guest.page.expect_request_finished(lambda request: request.method == "POST"):
        press()
    guest.reads(then_reads)
    guest.page.clock.run_for(gap)
    press()
    guest.page.clock.run_for(1500)
    guest.page.evaluate("fetch('/healthz')")  # any second move has been sent before this


@pytest.mark.parametrize("how", ["mouse", "touch", "key"])
def test_a_double_press_is_one_hit_and_a_quick_player_gets_two(server, visit, how):
    options = {"has_touch": True, "viewport": PHONE} if how == "touch" else {}
    guest, player, table = seated(server, visit, "2S 9C 3H 9D 2H 2D 2C 3C", options=options)
    player.post(f"{table}/bet", amount=10)
    guest.reads("Your turn: 5.")
    guest.page.clock.run_for(1000)
    hit = presser(guest, how, "Hit", "h")
    press_twice(guest, hit, 300, "Your turn: 7.")
    assert moves(player, table) == ["bet", "hit"]
    hit()
    guest.reads("Your turn: 9.")
    guest.has_moves("Hit", "Stand", "Hint")
    guest.page.clock.run_for(400)
    hit()
    guest.reads("Your turn: 11.")


def test_nor_does_it_land_on_the_next_button_hand_or_friend(server, visit):
    rules = {"players": ["North", "South"], "insurance": True, "surrender": "late"}
    guest, player, table = seated(server, visit, "8S 9S AC 8H 9H 7D 2C 3C", **rules)
    steps = [
        ("Bet", "South, place"),
        ("Bet", "North, your turn: the dealer shows an ace. Insurance for 0.50?"),
        ("No insurance", "South, your turn"),
        ("No insurance", "North, your turn: 16"),
        ("Split", "hand 1 of 2"),
        ("Stand", "hand 2 of 2"),
        ("Stand", "South, your turn: 18"),
    ]
    for count, (label, then_reads) in enumerate(steps, 1):
        press_twice(guest, presser(guest, "mouse", label, None), 300 if label == "Split" else 500, then_reads)
        assert len(moves(player, table)) == count


@pytest.mark.parametrize("how", ["mouse", "touch"])
def test_a_slow_second_press_on_bet_makes_no_move_and_the_moves_come_within_a_second(server, visit, how):
    options = {"has_touch": True, "viewport": PHONE}
    guest, player, table = seated(server, visit, "TS TC 6H 9D", options=options, surrender="late")
    press = presser(guest, how, "Bet", None)
    with guest.page.expect_request_finished(lambda request: request.method == "POST"):
        press()
    guest.reads("Your turn: 16.")
    for _ in range(3):
        guest.page.clock.run_for(200)
        press()
    guest.page.clock.run_for(400)
    guest.has_moves("Hit", "Stand", "Double", "Surrender", "Hint")
    assert moves(player, table) == ["bet"]


def test_nor_if_the_deal_waited_for_another_player(server, visit):
    guest, _, table = seated(server, visit, "TS 5S TC 6H 5H 9D")
    other = server.register()
    other.post(f"{table}/join")
    guest.page.clock.run_for(1000)
    presser(guest, "mouse", "Bet", None)()
    expect(guest.button("Next bet")).to_be_visible()
    other.post(f"{table}/bet", amount=1)
    guest.reads("Your turn: 16.")
    guest.page.clock.run_for(500)
    guest.has_moves()
    guest.page.clock.run_for(500)
    guest.has_moves("Hit", "Stand", "Double", "Hint")


def test_a_press_aimed_at_the_next_bet_makes_no_move_when_the_turn_comes(server, visit):
    guest, player, table = seated(server, visit, "TS 5S TC 6H 5H 9D")
    other = server.register()
    other.post(f"{table}/join")
    player.post(f"{table}/bet", amount=1)
    expect(guest.button("Next bet")).to_be_visible()
    guest.page.clock.run_for(1000)
    guest.click("Next bet")
    guest.page.clock.run_for(1000)
    other.post(f"{table}/bet", amount=1)
    guest.reads("Your turn: 16.")
    guest.page.clock.run_for(600)
    guest.has_moves()
    guest.page.clock.run_for(400)
    guest.has_moves("Hit", "Stand", "Double", "Hint")


def test_in_pontoon_b_does_not_bet_and_then_buy(server, visit):
    guest, player, table = seated(server, visit, "5S 9C", variant="pontoon", players=["North"])
    press_twice(guest, presser(guest, "key", "Bet", "b"), 300, "your turn: 5.")
    assert moves(player, table) == ["bet"]


def test_a_press_just_after_a_time_out_places_no_bet(server, visit):
    guest, player, table = seated(server, visit, "TS 9C 6H 9D", turn_seconds=1)
    player.post(f"{table}/bet", amount=10)
    guest.reads("You ran out of time. You lost 10.00. Place your bet.")
    guest.page.clock.run_for(600)
    presser(guest, "mouse", "Bet", None)()
    expect(guest.button("Bet")).to_be_disabled()
    guest.page.clock.run_for(400)
    expect(guest.button("Bet")).to_be_enabled()
    assert moves(player, table) == ["bet"]


def test_a_double_click_on_a_link_presses_nothing_on_the_next_page(server, visit):
    guest, player, table = seated(server, visit, "")
    box = guest.button("Bet").bounding_box()
    guest.page.get_by_role("link", name="Practice").click()
    guest.page.get_by_role("heading", name="Practice").wait_for()
    guest.page.clock.run_for(1000)
    lay_over_bet = """([href, {x, y}]) => {
        const link = document.body.appendChild(Object.assign(document.createElement("a"), {href, text: "Watch"}));
        Object.assign(link.style, {position: "fixed", left: `${x}px`, top: `${y}px`, padding: "20px"});
        link.onclick = () => setTimeout(() => link.remove());
    }"""
    guest.page.evaluate(lay_over_bet, [f"#{table}", box])
    guest.page.mouse.click(box["x"] + 20, box["y"] + 20)
    guest.reads("Place your bet.")
    guest.page.clock.run_for(300)
    guest.page.mouse.click(box["x"] + 20, box["y"] + 20)
    guest.page.evaluate("fetch('/healthz')")
    assert moves(player, table) == []


def test_chips_add_up_however_fast(server, visit):
    guest, _, _ = seated(server, visit, "")
    guest.button("Chip of 5.00").dblclick()
    expect(guest.page.get_by_label("Amount to bet")).to_have_value("10.00")
