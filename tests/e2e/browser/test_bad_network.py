"""Requests that hang or fail, and answers that are lost."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.visitors import lose_answers


@pytest.fixture
def seated(server, visit):
    player = server.register()
    table = player.open_table("5S 9C 6H 9D 2H")
    player.post(f"{table}/join", buy_in=100)
    guest = visit(server).become(player, table)
    guest.expected_errors = ["net::ERR_"]
    guest.reads("Place your bet.")
    return guest, player, table


def add_chips(guest):
    guest.click("Add chips")
    guest.page.get_by_label("Amount", exact=True).fill("50")
    guest.click("Add")


@pytest.mark.parametrize("way_out", ["Cancel", "Back"])
def test_nothing_is_tried_again_after(seated, way_out):
    guest, player, table = seated
    guest.page.evaluate(f"history.replaceState(null, '', '#/'), history.pushState(null, '', '#{table}')")
    guest.page.clock.install()
    guest.page.route("**/top-up", lambda route: route.abort())
    add_chips(guest)
    guest.is_told("Still trying")
    guest.click("Cancel") if way_out == "Cancel" else guest.page.go_back()
    guest.is_told("Stopped.")
    guest.page.unroute("**/top-up")
    guest.page.clock.run_for(30_000)
    expect(guest.page.locator("#waiting")).to_be_empty()
    assert player.get(table)["seats"][0]["stake"] == "100.00"


def test_chips_are_added_once_when_asked_for_again_after_lost_answers(seated):
    guest, player, table = seated
    guest.page.route("**/top-up", lose_answers)
    add_chips(guest)
    guest.click("Cancel")
    guest.page.unroute("**/top-up")
    guest.page.reload()
    add_chips(guest)
    guest.is_told("done only once")
    assert player.get(table)["seats"][0]["stake"] == "150.00"
    add_chips(guest)
    guest.sees(1, stake="200.00")


def test_a_bet_is_not_placed_after_the_player_has_gone_to_another_page(seated):
    guest, player, table = seated
    guest.page.clock.install()
    guest.page.route("**/bet", lambda route: route.abort())
    guest.bet(10)
    guest.page.get_by_role("link", name="Practice").click()
    guest.is_told("Stopped.")
    guest.page.unroute("**/bet")
    guest.page.clock.run_for(30_000)
    assert player.get(table)["round"] == 0


def test_a_hung_move_is_shown_and_sent_again(seated):
    guest, player, table = seated
    player.post(f"{table}/bet", amount=10)
    hung = []
    guest.page.route("**/hit", lambda route: hung.append(route), times=1)
    guest.click("Hit")
    guest.is_told("Still trying")
    guest.reads("Your turn: 13.")
    guest.has_moves("Hit", "Stand", "Hint")
    assert len(hung) == 1


def test_a_move_whose_answers_all_hang_frees_the_buttons_once_the_table_shows_it(seated):
    guest, player, table = seated
    player.post(f"{table}/bet", amount=10)
    guest.page.route("**/hit", lambda route: route.fetch())
    guest.click("Hit")
    guest.reads("Your turn: 13.")
    guest.has_moves("Hit", "Stand", "Hint")
    expect(guest.page.locator(".dock .error")).to_be_empty()


@pytest.mark.slow
def test_a_password_on_its_way_cannot_be_cancelled_and_survives_a_lost_answer(server, visit):
    player = server.register()
    guest = visit(server).become(player, "/bankroll")
    guest.expected_errors = ["net::ERR_"]
    guest.click("Set a password")
    for label in ("New password", "The same again"):
        guest.page.get_by_label(label).fill("a good password")
    held = []
    guest.page.route("**/password", lambda route: held.append(route), times=1)
    with guest.page.expect_request("**/password") as sent:
        guest.click("Save")
    guest.page.keyboard.press("Escape")
    assert guest.button("Cancel").get_attribute("disabled") == ""
    # Past the browser, so that it does not get the new cookie.
    request = sent.value
    assert server.http.put(request.url, content=request.post_data, headers=request.all_headers()).status_code == 204
    server.http.cookies.clear()
    guest.is_told("Your password is saved.")
    expect(guest.button("Change password")).to_be_visible()


def test_a_new_player_survives_lost_answers(server, visit):
    guest = visit(server, server.register().open_table())
    guest.expected_errors = ["net::ERR_"]
    for path in ("players", "sessions"):
        guest.page.route(f"**/api/v1/{path}", lose_answers, times=1)
    guest.sit_down()
    guest.sees(4, name=guest.name)


@pytest.mark.slow
def test_a_reset_asks_first_and_leaves_one_game_whatever_fails(server, visit):
    player = server.register()
    table = player.open_table(players=["North"])
    host = visit(server).become(player, table)
    host.expected_errors = ["net::ERR_"]

    def open_games():
        return [f"/tables/{game['id']}" for game in player.all_of("/tables?practice=true") if game["status"] == "open"]

    host.page.route("**/api/v1/tables", lambda route: route.abort())
    host.button("Reset").dblclick(delay=60)
    host.click("Start afresh", "Cancel")
    assert open_games() == [table]
    host.page.unroute("**/api/v1/tables")
    host.page.route("**/api/v1/tables", lose_answers, times=1)
    host.click("Reset")
    with host.page.expect_response(lambda response: response.request.method == "PATCH"):
        host.button("Start afresh").dblclick(delay=60)
    (fresh,) = open_games()
    assert (fresh != table, host.page.url.endswith(fresh)) == (True, True)
