"""Drop-in tables take no script, so these tests hold for any cards."""

import re

from tests.support.servers import eventually
from tests.support.stored import table_id


def drop_in(server, **rules):
    return server.admin().open_table(practice=False, drop_in=True, pause_seconds=0, **rules)


def test_rounds_are_played_without_joining_and_each_is_shown_to_its_end(server, regular, piped):
    table = drop_in(server, seats=1, max_bet=20)
    output = piped("t 5\nmax\ns\n\ns\n", server.url, "--table", table_id(table))
    assert "There is no stake to top up here" in output
    assert re.search(r"\(you\).*: .*(Winner|Blackjack|Lost|Push)", output), output
    assert not re.search("takes seat|leaves|Sit down", output), output
    assert "[Enter] for 20.00" in output
    assert re.fullmatch("[0-9a-f]{16}", regular.get(f"{table}/shoes/1")["client_seed"])
    assert regular.get("/me")["in_play"] == "0.00"


def test_quitting_takes_an_undealt_bet_back(server, regular, terminal):
    game = terminal(server.url, "--table", table_id(drop_in(server)))
    game.expect("Bet 1.00 to 500.00")
    game.type("10\n")
    game.expect("Waiting for the deal")
    game.type("\x03")
    game.expect(r"You have left the table. Bankroll 1000.00\.")
    assert game.process.wait(10) == 0


def test_quitting_out_of_turn_keeps_nobody_waiting(server, regular, terminal):
    table, first = drop_in(server, seats=2), server.register()
    game = terminal(server.url, "--table", table_id(table))
    while True:
        first.post(f"{table}/bet", amount=1)
        view = regular.post(f"{table}/bet", amount=1)
        if view["phase"] == "playing" and all(seat["hands"][0]["total"] < 21 for seat in view["seats"]):
            break
        for player in (first, regular):  # a blackjack was dealt
            player.send("POST", f"{table}/stand", {"all": True})
    game.expect("Waiting for")
    game.type("\x03")
    game.expect("Your hand stands, and is paid when the round is over")
    assert first.post(f"{table}/stand")["phase"] == "betting"


def test_an_own_table_resumes_with_its_parent(server, regular, terminal):
    admin = server.admin()
    parent = admin.open_table(practice=False)
    regular.patch("/tables/@me", like=table_id(parent))
    admin.patch(parent, status="paused")
    game = terminal(server.url, "--table", "@me")
    game.expect("The table is paused")
    admin.patch(parent, status="open")
    game.expect("Bet 1.00 to 500.00")


def test_more_bots_than_seats_play_and_leave_nothing_behind(server):
    table = drop_in(server, seats=2)
    bots = server.site.start("bots", "--url", server.url, "--table", table_id(table), "--count", "3", "--pace", "0")
    eventually(lambda: server.visitor.get(table)["round"] >= 5, 60)
    bots.popen.terminate()
    assert bots.popen.wait(30) == 0, bots.output
    assert server.visitor.get(table)["seats"] == []
