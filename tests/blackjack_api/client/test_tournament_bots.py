import re
from types import SimpleNamespace

import pytest

from blackjack_api.bots.tournament_bets import tournament_bet
from tests.support.servers import eventually
from tests.support.tournaments import soon


def open_private(server, **terms):
    host = server.register()
    made = host.post("/tournaments", name="Cup", private=True, **terms)
    return host, f"/tournaments/{made['id']}", f"{made['id']}?invite={made['invite']}"


def test_bots_play_a_knockout_to_its_end_and_those_without_room_say_so(server):
    host, path, invited = open_private(server, players=4, seats=2, advance=1, hands=3, entry_fee=10, turn_seconds=600)
    result = server.site.run("bots", "--url", f"{server.url}/#/tournaments/{invited}", "--count", "5", "--pace", "0")
    assert re.fullmatch(r"bot-\w+ gives up: This tournament has already started.\n", result.stderr)
    assert (result.returncode, host.get(path)["status"], host.get(path)["stage"]) == (1, "finished", 2)
    for row in host.all_of(f"{path}/standings"):
        prize = f", with a prize of {row['prize']}" if row["prize"] != "0.00" else ""
        assert f"{row['player']}: rank {row['rank']} of 4{prize}\n" in result.stdout


def test_bots_play_all_hands_of_a_race_and_do_not_wait_for_a_distant_end(server):
    host, path, invited = open_private(server, format="race", hands=3, players=2, ends_at=soon())
    result = server.site.run("bots", "--url", server.url, "--tournament", invited, "--count", "2", "--pace", "0")
    assert (result.returncode, "Standings so far" in result.stdout) == (0, True), result.stderr
    assert [(row["hands"], row["status"]) for row in host.all_of(f"{path}/standings")] == [(3, "done")] * 2


def test_stopped_bots_withdraw_before_the_start(server):
    host, path, invited = open_private(server)
    bots = server.site.start("bots", "--url", server.url, "--tournament", invited)
    eventually(lambda: "Entered" in bots.output, 60)
    assert host.get(path)["entrants"] == 3
    bots.popen.terminate()
    assert (bots.popen.wait(30), host.get(path)["entrants"]) == (0, 0), bots.output


@pytest.mark.parametrize(
    ("hand", "mine", "others", "bets"),
    [
        (1, 1000, [(1000, 0)], {10, 20, 30, 40, 50}),
        (20, 900, [(900, 100)], {210}),  # if both win, 1110 beats 1100
        (20, 1300, [(900, 100)], {10}),
        (20, 400, [(2000, 0)], {400}),
        (20, 900, [(3000, 0), (950, 0), (100, 0)], {60}),  # two go on, so the leader does not matter
    ],
)
def test_a_bet_is_small_at_first_and_aims_at_the_cut_in_the_end(hand, mine, others, bets):
    seats = [
        SimpleNamespace(seat=number, stake=f"{stake}.00", bet=f"{bet}.00")
        for number, (stake, bet) in enumerate([(mine, 0), *others], 1)
    ]
    view = SimpleNamespace(
        seats=seats,
        rules={"min_bet": "10.00"},
        you=SimpleNamespace(seat=1, max_bet=f"{min(mine, 500)}.00"),
        tournament=SimpleNamespace(hand=hand, hands=20, advance=2 if others[1:] else 0, playoff=[]),
    )
    assert float(tournament_bet(view)) in bets
