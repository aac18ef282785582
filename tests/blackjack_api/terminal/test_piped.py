"""The game with its answers piped in."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from rich.console import Console

from blackjack_api.client.results import as_view
from blackjack_api.terminal.drawing import pictures
from blackjack_api.terminal.storage import read_secret, token_file
from tests.support.callers import Caller
from tests.support.servers import eventually
from tests.support.stored import table_id


def assert_in_order(output, *pieces):
    assert re.search(".*".join(map(re.escape, pieces)), output, re.DOTALL), output


def test_every_move_of_blackjack_in_a_file_saved_on_windows(server, regular, piped):
    script = "8S 6C 8H TD 3D 9S 2C 7H KD  TS AC 6H 9D  TH AD 9S KC"
    table = regular.open_table(script, insurance=True, surrender="late")
    answers = [
        "1,0",
        "9999",
        "10",
        "?",
        "p",
        "Double",
        "r",
        " h ",
        "s",
        "t 5",
        "",
        "maybe",
        "hint",
        "n",
        "surrender",
        "20",
        "y",
    ]
    output = piped("\ufeff" + "\r\n".join(answers), server.url, "--table", table_id(table))
    assert_in_order(
        output,
        "A comma is ambiguous",
        "The largest bet at this table is 500.00",
        "Dealer: 6C ??",
        "Hint: split",
        "never after a split",
        "Last round +30.00",
        "tops up by 5.00",
        "Answer y or n",
        "Hint: decline insurance",
        "Last round -5.00",
        "wins on insurance: 20.00",
        "leaves, with 1030.00",
    )


def test_hot_seat_pontoon_with_names_that_look_like_markup(server, regular, piped):
    table = regular.open_table("5S 9H TC 6S 9D 7C 9C", variant="pontoon", players=["[red]a[/]", ":smile:"])
    output = piped("10\n20\nb 6\nbuy\n4\nd\ndraw\nb 1\ns\nsit\ns\nq\n", server.url, "--table", table_id(table))
    assert_in_order(
        output,
        "The most for one buy is 5.00",
        "[red]a[/] buys a card for 4.00",
        "Dealer: [d]raw",
        "[red]a[/] wins: 15.00",
        ":smile: wins: 20.00",
    )


def test_a_picture_shows_names_as_text(server, regular):
    view = as_view(regular.get(regular.open_table(players=["[red]a[/]"])))
    view.name = "\x1b]0;x\x07[/b]"
    console = Console(width=80, color_system=None)
    with console.capture() as capture:
        console.print(*pictures(view))
    assert_in_order(capture.get(), "?]0;x?[/b]", "[red]a[/]")


def test_a_dealer_s_answers_wait_for_their_questions(server, regular, piped):
    other = server.register()
    table = other.open_table("TS 9C 8H 5D 6D", variant="pontoon")
    other.post(f"{table}/join")
    with ThreadPoolExecutor() as pool:
        # No question follows the last move, so the game goes on until the table is closed.
        game = pool.submit(piped, "d\nd\ns\n", server.url, "--table", table_id(table), "--dealer")
        for action, body in (("bet", {"amount": 10}), ("hit", {}), ("stand", {})):
            eventually(lambda action=action: action in other.get(table)["you"]["actions"])
            other.post(f"{table}/{action}", **body)
        eventually(lambda: other.get(table)["you"]["last_result"])
        other.patch(table, status="closed")
        assert_in_order(game.result(), f"{other.name} sits", f"{regular.name} gets 6D", f"{other.name} loses: 10.00")


def test_a_taken_name_is_retyped_and_a_practice_table_is_opened_and_closed(server, piped):
    taken = server.register().name
    output = piped(
        f"The Dealer\n{taken}\nwrong\n{taken}\n\n{taken}2\nl\n", server.url, "--players", "a, b", "--decks", "2"
    )
    assert_in_order(output, "is taken", "password is wrong", "is taken", "a: Bet 1.00", "b leaves")
    assert "> wrong" not in output
    player = Caller(server.http, token=read_secret(token_file(server.url)))
    [table] = player.get("/tables?practice=true")["results"]
    assert (player.get("/me")["username"], table["rules"]["decks"], table["status"]) == (f"{taken}2", 2, "closed")


def test_a_wrong_table_is_named_before_any_question(server, piped):
    output = piped("", server.url, "--table", "clasic", status=1)
    assert output.startswith("blackjack: There is no table clasic. Choose a --table: ")
    assert "classic" in output


def test_a_buy_in_and_any_house_rule_can_be_given(server, regular, piped):
    rules = ("--blackjack-pays", "6:5", "--no-hole-card", "--min-bet", "2.5", "--max-hands=2")
    assert "takes seat 1 with 40.00" in piped("q\n", *rules, "--buy-in", "40", "--insurance", server.url)
    (table,) = regular.all_of("/tables?practice=true")
    wanted = {"blackjack_pays": "6:5", "hole_card": False, "min_bet": "2.50", "max_hands": 2, "insurance": True}
    assert table["rules"].items() >= wanted.items()


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        (("--decks", "0"), "--decks: Give a whole number from 1 to 100."),
        (("--surrender", "late", "--no-hole-card"), "--surrender: Late surrender comes after"),
        (("--variant", "pontoon", "--charlie", "5"), "--charlie is no rule of pontoon."),
        (("--players", "A,a"), "--players: The name A would be at the table twice."),
    ],
)
def test_a_bad_rule_is_named_by_its_flag(piped, arguments, line):
    assert piped("", *arguments, status=1).startswith(f"blackjack: {line}")


def test_a_named_dealer_who_cannot_cover_is_asked_for_chips(server, regular, piped):
    game = ("--variant", "pontoon", "--players", "North,South", "--dealer-name", "West", "--buy-in", "10")
    output = piped("20\nq\n", server.url, *game)
    assert "West has 10.00 and cannot cover the bets" in output
    assert "North: Bet 1.00 to 4.00" in output
