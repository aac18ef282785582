"""The game in a pseudo-terminal."""

import termios

import pytest

from blackjack_api.terminal.storage import token_file
from tests.support.stored import table_id


def test_a_newcomer_shares_a_round_and_leaves_by_ctrl_c(server, terminal):
    other = server.register()
    table = other.open_table("5S TS 9C 6H 6D 8D 9H 4C  TC TH 7C 9S 8S TD")
    other.post(f"{table}/join")
    game = terminal(server.url, "--table", table_id(table))
    game.expect("Your name")
    game.type(f"{other.name}x\r")
    game.expect("Bet 1.00 to 500.00")

    game.type("x2\x1b[A\x1b[D\x7f\x1b[C")  # a slip that is taken back, among arrow keys
    game.expect("> 2")
    other.post(f"{table}/bet", amount=10)
    game.expect(f"{other.name} bets 10.00")
    first = int(game.expect(r"(\d+)s\) > 2")[1])  # what was typed is still there
    assert first <= 600
    game.expect(rf"(?!{first})\d\d\ds\) > 2")
    game.type("5\r")

    game.expect("│9   │ │░░░░│")
    game.expect(f"Waiting for {other.name}")
    game.type("h\r")
    game.expect("It is not your turn")
    other.post(f"{table}/hit")
    game.expect(f"{other.name} gets 9♥")
    other.post(f"{table}/stand")
    game.expect(r"\[h\]it \[s\]tand")
    game.type("hti\r")
    game.expect("Choose one of: hit, stand, double")
    game.type("H\r")
    game.expect("gets 4♣")
    game.type("stand\r")
    game.expect(r"Winner! \+25.00")

    game.expect(r"\[Enter\] for 25.00")
    game.type("\r")
    game.expect("x bets 25.00")
    game.type("\x03")
    game.expect("leaves, with 1025.00")
    assert game.process.wait(20) == 0
    assert [seat["player"] for seat in other.get(table)["seats"]] == [other.name]
    assert termios.tcgetattr(game.device)[3] & termios.ECHO
    assert token_file(server.url).stat().st_mode & 0o777 == 0o600


def test_the_queue_a_revoked_token_and_a_time_out(server, regular, terminal):
    other = server.register()
    table = other.open_table("TS 9C 9H 8D", seats=1, turn_seconds=1, idle_rounds=1)
    other.post(f"{table}/join")
    regular.ok("PUT", "/me/password", {"password": "open sesame"})
    game = terminal(server.url, "--table", table_id(table))
    game.expect("You are number 1 in the queue")
    other.post(f"{table}/leave")
    game.expect("Bet 1.00")

    regular.ok("DELETE", "/tokens/current")
    game.type("10\r")
    game.expect("no longer accepts your token")
    game.type(f"\x15{regular.name}\r")
    game.expect("Its password")
    game.type("open sesame\r")
    game.expect("Bet 1.00")
    game.type("10\r")
    game.expect("runs out of time")
    game.expect("Sit down again")
    game.type("y\r")
    game.expect("takes seat 1")
    game.type("\x04")
    game.expect("You have left")
    assert "sesame" not in game.text
    assert other.get(table)["seats"] == []


def test_closing_the_window_frees_the_seat(server, regular, terminal):
    table = regular.open_table()
    game = terminal(server.url, "--table", table_id(table))
    game.expect("Bet 1.00")
    game.hang_up()
    game.process.wait(20)
    assert regular.get(table)["seats"] == []


@pytest.mark.parametrize(("seats", "dealers_card"), [(7, "│9   │ │░░░░│"), (30, "9♣ ░░")])
def test_the_dealers_card_and_your_own_stay_in_a_small_window(server, regular, terminal, seats, dealers_card):
    names = [f"Player{number}" for number in range(seats)]
    table = regular.open_table(" ".join(["TS", *["5D"] * (seats - 1), "9C", *["2H"] * seats, "7D"]), players=names)
    for _ in names:
        regular.post(f"{table}/bet", amount=10)
    game = terminal(server.url, "--table", table_id(table), columns=80, lines=24)
    game.expect(r"\[h\]it \[s\]tand")
    window = game.text.split("\n")[-24:]
    assert max(len(line.strip("\r").rpartition("\r")[2]) for line in window) <= 80
    assert (dealers_card in "".join(window), "10♠ 2♥" in "".join(window)) == (True, True), "\n".join(window)
