import pytest

from blackjack_api.cli.destination import tournament_among
from blackjack_api.values.errors import StartupError
from tests.support.scripted import deal_next
from tests.support.servers import eventually
from tests.support.tournaments import open_tournament, soon, table_of


def link_to(server, host, path):
    return f"{server.url}/#{path}?invite={host.get(path)['invite']}"


def id_in(path):
    return path.rpartition("/")[2]


def when_offered(player, table, action, **body):
    eventually(lambda: action in player.get(table)["you"]["actions"])
    player.post(f"{table}/{action}", **body)


@pytest.mark.sqlite  # the cards are stacked in the server's file
def test_a_player_enters_waits_and_wins_a_knockout_of_two_stages(server, regular, terminal):
    host, *others = (server.register() for _ in range(3))
    path = open_tournament(host, *others, private=True, seats=2, advance=1, hands=1, entry_fee=20)
    host.post(f"{path}/enter")
    game = terminal(link_to(server, host, path))
    game.expect(r"Pay 20.00 from your bankroll to enter\?")
    game.type("y\r")
    game.expect("Waiting for the start, with 4 entrants")
    host.post(f"{path}/start")

    def beat_rival():
        table = table_of(path, regular)
        (rival,) = [each for each in (host, *others) if table_of(path, each) == table]
        view = regular.get(table)
        is_first = view["turn"]["seat"] == view["you"]["seat"]
        deal_next(server, id_in(table), "KS KH 9C QS 7H 9D" if is_first else "KH KS 9C 7H QS 9D")
        for action, prompt, typed in (("bet", "Bet 10.00 to 500.00", "100"), ("stand", r"\[s\]tand", "s")):
            body = {"amount": 10} if action == "bet" else {}
            if not is_first:
                when_offered(rival, table, action, **body)
            game.expect(prompt)
            game.type(f"{typed}\r")
            if is_first:
                when_offered(rival, table, action, **body)

    game.expect(r"Hand 1 of 1, the last. The best goes on.[^$]*\[button\]")
    beat_rival()
    game.expect(rf"1100.00  {regular.name} \(you\)  \[goes on\]")
    game.expect("You go on. Waiting for the other tables")
    quitter = next(each for each in (host, *others) if each.get(path)["you"]["status"] == "playing")
    quitter.post(f"{table_of(path, quitter)}/leave")
    game.expect("Final table")
    beat_rival()
    game.expect(rf"Final standings:\s+1.    1100.00  {regular.name} \(you\)  \[stage 2, prize 80.00\]")
    game.expect("You finish at rank 1 of 4, with a prize of 80.00.")
    assert game.process.wait(30) == 0
    assert "Bankroll" not in game.text


def test_only_an_answer_forfeits(server, regular, piped, terminal):
    path = open_tournament(regular, regular, private=True, format="race", ends_at=soon(), turn_seconds=None)
    regular.post(f"{path}/start")
    table, arguments = table_of(path, regular), (server.url, "--tournament", id_in(path))
    output = piped("t 50\nu\n?\nhelp\nlook\nrules\nstandings\nq\n\nq\nk\n", *arguments)
    for words in ("no top-ups", "cannot be taken back", "no hints", "Hand 1 of 20, 19 more", "You keep your place"):
        assert words in output
    assert "top up" not in output
    assert "You keep your place" in piped("", *arguments)
    game = terminal(*arguments)
    game.expect("Bet 10.00")
    game.type("\x03")
    game.expect(f"To come back:\\s+blackjack play {' '.join(arguments)}")
    assert "--tournament" in piped("q\n", server.url, "--table", id_in(table), status=1)
    assert regular.get(table)["you"]["seat"] == 1
    assert "You have given up your place." in piped("q\nf\n", *arguments)
    assert (regular.get(path)["you"]["status"], regular.get(path)["you"]["chips"]) == ("done", "0.00")


def test_a_waiting_player_withdraws_and_a_host_starts(server, regular, terminal):
    host = server.register()
    path = open_tournament(host, private=True)
    game = terminal("--tournament", link_to(server, host, path))
    game.expect("Waiting for the start")
    game.type("q\ry\r")
    game.expect("You have withdrawn.")
    assert host.get(path)["entrants"] == 0

    path = open_tournament(regular, host, private=True)
    game = terminal(server.url, "--tournament", id_in(path))
    game.expect(r"\(type start, standings, q\)")
    game.type("start\r")
    game.expect("Hand 1 of 20")


def test_the_list_and_a_declined_fee(server, regular, piped):
    path = open_tournament(regular, private=True, name="[red]Cup", entry_fee=5, players=3)
    listed = piped("", server.url, "--tournaments")
    assert f"{id_in(path)}\n  [red]Cup: a knockout of 20 hands a stage, entry fee 5.00, 0 entrants." in listed
    piped("n\n", server.url, "--tournament", id_in(path))
    assert regular.get(path)["you"] is None


def test_a_script_does_not_wait_for_a_race_that_starts_tomorrow(server, regular, piped):
    times = {"starts_at": soon(days=1), "ends_at": soon(days=2), "turn_seconds": None}
    path = open_tournament(regular, private=True, format="race", **times)
    assert "To come back" in piped("", server.url, "--tournament", id_in(path))
    assert regular.get(path)["you"]["status"] == "waiting"


def test_mistakes_get_one_line_before_anyone_registers(server, piped):
    assert "There is no tournament nothing." in piped("", server.url, "--tournament", "nothing", status=1)
    assert "link does not work" in piped("", f"{server.url}/#/tournaments/cup?invite=abc", status=1)
    assert "--buy-in is not for a tournament" in piped("", server.url, "--tournament", "a", "--buy-in", "5", status=1)


@pytest.mark.parametrize("typed", ["cup-1?invite=ab", " CUP-1\\?invite\\=ab\n", "'cup-1&invite=ab'"])
def test_an_id_may_carry_its_invite(typed):
    assert tournament_among("host", typed) == ("host", "cup-1", "ab")


@pytest.mark.parametrize("typed", ["", "Friday night", "http://host/#/tables/classic", "http://other/#/tournaments/a"])
def test_what_names_no_tournament_here_is_refused(typed):
    with pytest.raises(StartupError):
        tournament_among("host", typed)
