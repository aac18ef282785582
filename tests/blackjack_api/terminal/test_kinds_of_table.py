"""The game alone, with friends and in a crowd."""

import re

import pytest

from blackjack_api.terminal.storage import token_file, write_secret
from tests.support.stored import table_id


@pytest.fixture
def party(server):
    """A private table's owner, its path and its link."""
    owner = server.register()
    view = owner.post("/tables", name="Party", private=True, rules={"turn_seconds": 600, "bet_seconds": 600})
    return owner, f"/tables/{view['id']}", f"{server.url}/#/tables/{view['id']}?invite={view['invite']}"


def test_alone_there_is_a_bankroll_and_no_stake_or_clock(server, regular, terminal):
    like = table_id(server.admin().open_table(practice=False, max_bet=40))
    game = terminal(server.url, "--table", "@me", "--like", like, "--name", "李雷")
    game.expect(r"Bankroll 1000.00\.")
    game.type("t 5\rmax\r")
    game.expect("no stake to top up")
    game.expect("李雷 bets 40.00")
    game.expect(r"bankroll \d+\.00")
    game.expect(r"\[h\]it|Last round")  # a natural ends the round at once
    game.type("q\r")
    game.expect("You have left")
    assert game.process.wait(20) == 0
    assert not re.search(r"stake \d|\d+s\)|tops up|shuffled", game.text)
    assert regular.get("/tables/@me/shoes/1")["client_seed"]


def test_broke_alone_the_player_is_told_why_there_is_no_refill(server, regular, piped):
    like = table_id(server.admin().open_table(practice=False, min_bet=2000, max_bet=2000))
    output = piped("\nq\n", server.url, "--table", "@me", "--like", like)
    assert "You have 1000.00, and the least bet is 2000.00" in output
    assert "A refill is for players with less than" in output


def test_a_host_invites_kicks_and_deletes(server, regular, terminal):
    game = terminal(server.url, "--private", "Friday night", "--seats", "3", columns=60)
    table, invite = game.expect(rf"{server.url}/#(/tables/\S+)\?invite=(\w{{32}})").groups()
    game.expect("Bet 1.00")
    friend = server.register("kim-" + regular.name)
    friend.post(f"{table}/join", invite=invite)
    friend.patch("/me", display_name="Kim")
    game.expect("is now called Kim")
    friend.post(f"{table}/top-up", amount=1)
    game.expect("Kim tops up")
    game.type(f"who\rkick Kim\rkick {friend.name}\r")
    game.expect(f"Seat 2: {friend.name}, shown as Kim")
    game.expect("Nobody here has the username Kim")
    assert (after_kick := game.expect(r"invite=(\w{32})")[1]) == regular.get(table)["invite"] != invite
    game.type("link new\r")
    assert game.expect(r"invite=(\w{32})")[1] == regular.get(table)["invite"] != after_kick
    assert "Kim is removed" in game.text
    game.type("delete\ry\r")
    game.expect("You have left the table. Bankroll 1000.00.")
    assert (game.process.wait(20), regular.all_of("/tables?mine=true")) == (0, [])


def test_the_same_name_leads_back_to_the_same_private_table(server, regular, piped):
    view = regular.post("/tables", name="Ours", private=True)
    assert view["invite"] in piped("q\n", server.url, "--private", "Ours", "--max-bet", "20")
    assert [each["rules"]["max_bet"] for each in regular.all_of("/tables?mine=true")] == ["20.00"]


def test_a_guest_comes_by_a_link_and_is_told_of_a_kick_and_an_old_invite(server, party, terminal, piped):
    owner, table, link = party
    elsewhere = server.register()
    write_secret(token_file("http://127.0.0.1:1"), elsewhere.token)
    game = terminal(f" <{link}>. ")
    game.expect("Your name")  # the token of another server is not tried
    game.type(f"{owner.name}x\r")
    game.expect("Bet 1.00")
    owner.post(f"{table}/kick", player=f"{owner.name}x")
    game.expect("You were removed from this table. Only a new invite lets you return. Bankroll 1000.00.")
    assert game.process.wait(20) == 1
    outdated = piped("", link, status=1)
    assert "This invite does not work" in outdated
    assert link[-32:] not in game.text + outdated + server.output


def test_a_member_needs_no_invite_and_is_told_of_a_deleted_table(server, regular, party, terminal, piped):
    owner, table, link = party
    regular.post(f"{table}/join", invite=link[-32:])
    game = terminal(server.url, "--table", table_id(table))
    game.expect("Bet 1.00")
    owner.ok("DELETE", table)
    game.expect("has been deleted. Bankroll 1000.00.")
    assert "has been deleted" in piped("", link, status=1)


def test_a_full_table_leads_to_a_copy_and_back_to_it(server, regular, terminal, piped):
    table = server.admin().open_table(practice=False, seats=1)
    server.register().post(f"{table}/join")
    arguments = (server.url, "--table", table_id(table))
    game = terminal(*arguments, "--queue")
    game.expect("You are number 1 in the queue")
    game.type("q\r")
    game.process.wait(20)
    game = terminal(*arguments)
    game.expect(rf"Your seat is at Test 2 \({table_id(table)}--2\)")
    game.expect("Bet 1.00")
    game.process.kill()
    assert "tops up by 5.00" in piped("t 5\nq\n", *arguments)
    assert regular.get("/me")["seats"] == []


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        (("--private", "Ours"), "Friends need a server"),
        (("127.0.0.1:1", "--private", "Ours", "--decks", "2"), "--decks is not for a private table"),
        (("127.0.0.1:1", "--table", "127.0.0.1:2/#/tables/x?invite=abc"), "That link is for http://127.0.0.1:2, not"),
        (("--like", "vegas"), "--like goes with"),
    ],
)
def test_flags_that_do_not_go_together(piped, arguments, line):
    assert piped("", *arguments, status=1).startswith(f"blackjack: {line}")


@pytest.mark.parametrize("limit", ["max_bet", "loss_per_day"])
def test_max_stays_within_the_players_own_limits(server, regular, piped, limit):
    regular.ok("PUT", "/me/limits", {limit: 20})
    assert "bets 20.00" in piped("max\nq\n", server.url, "--table", "@me")


def test_max_on_two_boxes_shares_the_players_own_limit(server, regular, piped):
    like = table_id(server.admin().open_table(practice=False, boxes=2))
    regular.ok("PUT", "/me/limits", {"loss_per_day": 20})
    assert "bets 10.00 on each of 2 boxes" in piped("max x2\nq\n", server.url, "--table", "@me", "--like", like)


def test_limits_that_leave_no_room_are_explained(server, regular, piped):
    regular.ok("PUT", "/me/limits", {"max_bet": "0.50"})
    output = piped("\nmax\nq\n", server.url, "--table", "@me")
    assert "Your own limits allow no bet now" in output
    assert output.count("Your own bet limit is 0.50") == 2
