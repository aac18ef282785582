"""Tournaments: hosting one, entering by its link, being taken from table to table, and the results."""

import re

from playwright.sync_api import expect

from tests.e2e.browser.visitors import lose_answers
from tests.support.servers import eventually
from tests.support.tournaments import open_tournament, soon, table_of

SMALL_PHONE = {"width": 360, "height": 600}


def answer(player, amount):
    """Make the move that a player of the API is asked for, if any: bet this amount, decline insurance, or stand."""
    for view in player.get("/me/turns")["results"]:
        action = next(each for each in ("bet", "insurance", "stand") if each in view["you"]["actions"])
        body = {"bet": {"amount": amount}, "insurance": {"take": False}}.get(action, {})
        player.post(f"/tables/{view['id']}/{action}", **body)


def press_what_is_asked(visitor):
    for name in ("Bet", "No insurance", "Stand"):
        if (button := visitor.button(name).and_(visitor.page.locator(":enabled"))).is_visible():
            button.click()
            break


def play_until(is_done, visitors, others=()):
    def step():
        if is_done():
            return True
        for visitor in visitors:
            press_what_is_asked(visitor)
        for index, player in enumerate(others):
            answer(player, 100 + 7 * index)
        return False

    eventually(step, seconds=90)


def shows_heading(visitor, name):
    return visitor.page.get_by_role("heading", name=name, exact=True).is_visible()


def standings(visitor):
    return visitor.page.locator(".standings tbody tr")


def test_a_knockout_goes_from_the_hosts_form_over_two_stages_to_the_results(server, visit):
    host = visit(server)
    host.expected_errors = ["net::ERR_", "400", "409"]
    host.click("Host a tournament")
    host.give_name()
    host.page.get_by_label("Name", exact=True).fill("<b>Friday</b>")
    host.page.get_by_label("Entry fee").fill("5")
    host.page.get_by_text("More choices").click()
    for label, value in {"Hands": 1, "Seats at a table": 2, "How many go on": 2, "Seconds a turn": 600}.items():
        host.page.get_by_label(label).fill(str(value))
    host.click("Open the tournament")
    host.is_alerted("How many go on: At most half of the seats go on, which is 1.")
    host.check_access()
    host.page.get_by_label("How many go on").fill("1")
    host.page.route("**/api/v1/tournaments", lose_answers, times=1)
    host.button("Open the tournament").dblclick(delay=60)
    host.reads("You have entered.")
    expect(host.page.get_by_role("heading", level=1)).to_have_text("<b>Friday</b>")
    (made,) = host.page.request.get("/api/v1/tournaments?mine=true").json()["results"]
    path, link = f"/tournaments/{made['id']}", host.page.get_by_label("Link for friends").input_value()

    friend = visit(server, link.partition("#")[2], viewport=SMALL_PHONE)
    friend.expected_errors = ["net::ERR_"]
    friend.page.route("**/enter", lose_answers, times=1)
    friend.click("Enter for 5.00")
    friend.give_name()
    friend.click("Pay 5.00 and enter")
    friend.reads("You have entered.")
    friend.check_access()
    friend.follow("Tables")
    # Three entrants make a table of two and a bye, so that at least one of the browsers plays the final.
    third = server.register()
    third.post(f"{path}/enter", invite=made["invite"])
    expect(standings(host)).to_have_count(3)
    host.click("Start", "Start the tournament")

    visited = set()

    def is_at_results():
        visited.update(each.page.url.rpartition("--")[2] for each in (host, friend) if "#/tables/" in each.page.url)
        return all(shows_heading(each, "Results") for each in (host, friend))

    play_until(is_at_results, [host, friend], [third])
    assert "2-1" in visited
    assert visited & {"1-1", "1-2"}
    results = third.get(f"{path}/standings")["results"]
    for visitor in (host, friend):
        (own,) = [each for each in results if each["display_name"] == visitor.name]
        visitor.reads(f"You came {own['rank']}")
        expect(standings(visitor)).to_contain_text([each["display_name"] for each in results])
        expect(standings(visitor).first).to_contain_text(results[0]["prize"])
        visitor.check_access()

    friend.follow("Bankroll")
    expect(friend.page.get_by_role("region", name="Ledger")).to_contain_text("Tournament fee")
    friend.check_access()
    host.follow("Bankroll")
    host.page.get_by_role("region", name="Hand history").get_by_role("link", name="Friday").click()
    host.reads("You came")


def test_the_table_shows_whose_bet_it_is_and_only_leave_forfeits(server, visit):
    players = [server.register() for _ in range(3)]
    path = open_tournament(players[0], *players, private=True, players=3, hands=5)
    invite, table = players[0].get(path)["invite"], table_of(path, players[0])
    first, second, _ = sorted(players, key=lambda player: player.get(table)["you"]["seat"])

    guest = visit(server, viewport=SMALL_PHONE).become(second, "/")
    guest.reads(f"Waiting for {first.name} to bet.")
    expect(guest.page.locator(".tournament-strip")).to_contain_text("Hand 1 of 5")
    expect(guest.seat(1).get_by_role("img", name="Has the button")).to_be_visible()
    expect(guest.button("Bet")).to_be_disabled()
    guest.page.go_back()
    expect(guest.page.locator(".own-tables").first).to_contain_text("Tournament")
    guest.follow("Final table")

    watcher = visit(server, f"{path}?invite={invite}")
    watcher.follow(f"Watch {first.name}")
    watcher.reads(f"Waiting for {first.name} to bet.")
    first.post(f"{table}/bet", amount=40)
    guest.reads("Place your bet.")
    expect(guest.page).to_have_title(re.compile("^▶ Your bet"))
    expect(guest.page.locator(".dock-clock")).to_contain_text("Time left")
    guest.bet(25)
    watcher.sees(2, bet="25.00", stake="975.00")
    for visitor in (guest, watcher):
        visitor.check_access()
        for name in ("Add chips", "Take back", "Sit down", "Join the queue", "Manage"):
            expect(visitor.button(name)).to_be_hidden()

    guest.click("Leave", "Cancel")
    assert second.get(table)["you"]["seat"] == 2
    guest.click("Leave", "Leave and forfeit")
    guest.reads("forfeited")
    watcher.follow("Standings")
    expect(standings(watcher).last).to_contain_text(second.name)


def test_a_cancellation_takes_a_player_from_the_table_to_the_news(server, visit):
    player, other = server.register(), server.register()
    path = open_tournament(player, player, other, private=True, players=2)
    guest = visit(server).become(player, path)
    expect(guest.page.get_by_role("heading", level=1)).to_have_text("Final table")
    server.admin().ok("DELETE", path)
    guest.reads("This tournament was cancelled.")


def test_a_race_is_entered_and_resumed_by_a_button(server, visit):
    host = server.register()
    path = open_tournament(host, host, private=True, format="race", hands=2, ends_at=soon())
    invite = host.post(f"{path}/start")["invite"]
    racer = visit(server, f"{path}?invite={invite}")
    racer.button("Enter").dblclick(delay=60)
    racer.give_name()
    racer.follow("Play your hands")
    strip = racer.page.locator(".tournament-strip")
    play_until(lambda: strip.filter(has_text="Hand 2 of 2").is_visible(), [racer])

    tab = racer.another_tab(path)
    tab.follow("Play your hands")
    expect(tab.page.locator(".tournament-strip")).to_contain_text("Hand 2 of 2")
    tab.page.close()
    play_until(lambda: shows_heading(racer, "Standings"), [racer])
    racer.reads("Your race is over")
    expect(standings(racer).filter(has_text="(you)")).to_contain_text("2 of 2 hands")
    racer.page.go_back()
    racer.reads("Your race is over.")
    racer.follow("See the standings")
    expect(standings(racer)).to_have_count(2)


def test_a_host_pages_through_the_entrants_withdraws_and_cancels(server, visit):
    host = visit(server, "/tournaments", timezone_id="Asia/Tokyo")
    host.expected_errors = ["404"]
    host.click("Host a tournament")
    host.give_name()
    host.page.get_by_label("Kind").select_option("race")
    day = soon(days=3).partition("T")[0]
    host.page.get_by_label("Ends at").fill(f"{day}T21:00")
    host.click("Open the tournament")
    host.reads("You have entered.")
    (made,) = host.page.request.get("/api/v1/tournaments?mine=true").json()["results"]
    assert made["ends_at"].startswith(f"{day}T12:00")
    path = f"/tournaments/{made['id']}"
    for _ in range(25):
        server.register().post(f"{path}/enter", invite=made["invite"])

    host.click("Next")
    expect(standings(host)).to_have_count(1)
    host.click("Withdraw")
    expect(standings(host)).to_have_count(25)
    expect(host.button("Enter")).to_be_visible()
    host.click("Cancel the tournament", "Yes, cancel it")
    host.reads("This tournament was cancelled.")
    host.follow("All tournaments")
    expect(host.page.get_by_role("row").filter(has_text=made["name"])).to_contain_text("Cancelled")
    host.check_access()

    stranger = visit(server, path)
    stranger.expected_errors = ["404"]
    stranger.is_alerted("takes the whole link")


def test_an_entrant_is_taken_to_their_table_from_any_page(server, visit):
    path = open_tournament(server.admin(), players=2, turn_seconds=600)
    entrant = visit(server, path)
    entrant.page.get_by_role("button", name=re.compile("^Enter")).click()
    entrant.give_name()
    entrant.reads("You have entered.")
    entrant.page.goto("/#/bankroll")
    server.register().post(f"{path}/enter")
    expect(entrant.page).to_have_url(re.compile("#/tables/"), timeout=30_000)
