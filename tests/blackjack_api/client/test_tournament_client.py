import asyncio
import sqlite3
from contextlib import ExitStack, closing

import pytest

from blackjack_api.client import (
    ApiError,
    App,
    AsyncApp,
    Client,
    RoundSettled,
    TournamentCancelled,
    TournamentFinished,
    TournamentLink,
    TournamentStarted,
    TurnStarted,
    Wallet,
    find_tournament_link,
)
from tests.support.tournaments import soon

INVITE = "0123456789abcdef" * 2


@pytest.fixture
def player(server):
    with ExitStack() as stack:
        yield lambda: stack.enter_context(Client(server.url, server.register().token))


def act(table, view):
    """Bet the minimum and stand. With an async table, the result is to be awaited."""
    if "bet" in view.you.actions:
        return table.bet(view.rules["min_bet"], view)
    return table.move("insurance", view, take=False) if "insurance" in view.you.actions else table.move("stand", view)


def test_a_host_opens_one_and_a_guest_enters_by_its_link(player):
    host, guest = player(), player()
    terms = {"private": True, "entry_fee": 25, "key": "open"}
    cup = host.open_tournament("Cup", **terms)
    assert host.open_tournament("Cup", **terms).id == cup.id
    with pytest.raises(ApiError, match="no tournament"):
        guest.tournament(cup.id).view()

    invited = guest.tournament_at(f"Come along: <{cup.link()}>!")
    with pytest.raises(ValueError, match="not entered"):
        next(invited.tables())
    assert invited.enter(key="enter") == invited.enter(key="enter")
    assert (guest.me()["in_play"], [each.id for each in guest.tournaments(mine=True)]) == ("25.00", [cup.id])
    assert [row.player for row in cup.standings()] == [guest.me()["username"]]
    assert invited.withdraw(key="withdraw") == invited.withdraw(key="withdraw")
    assert (guest.me()["in_play"], invited.view().may) == ("0.00", ["enter"])  # it needs the invite again

    invited.enter()
    cup.cancel(key="cancel")
    assert (list(invited.tables()), invited.wait_for_end().status) == ([], "cancelled")
    assert cup.id not in [each.id for each in host.tournaments(status="unfinished")]
    with pytest.raises(ValueError, match="this client is for"):
        guest.tournament_at("http://127.0.0.1:1/#/tournaments/cup")


def test_an_apps_users_play_each_stage_and_the_feed_tells_of_it(server, app_key):
    async def play(entry):
        stages = []
        async for table in entry.tables():
            stages.append((await table.view()).tournament.stage)
            async for view in table.turns():
                await act(table, view)
        return stages

    async def run():
        async with AsyncApp(server.url, app_key) as app:
            cursor = (await app.events("latest")).last
            await (await app.open_tournament("Dropped")).cancel()
            cup = await app.open_tournament("Cup", seats=2, advance=1, hands=2, added=30, turn_seconds=600)
            entries = [app.act_for(f"entrant {number}").tournament(cup.id) for number in range(4)]
            for entry in entries:
                await entry.enter()
            playing = asyncio.gather(*map(play, entries))
            assert await cup.start(key="start") == await cup.start(key="start")
            stages, feed = await playing, []
            assert (await cup.wait_for_end()).status == "finished"
            async for event in app.follow(cursor):
                feed.append(event.data)
                if isinstance(event.data, TournamentFinished):
                    break
            return cup.id, stages, [row async for row in cup.standings()], feed

    cup, stages, standings, feed = asyncio.run(asyncio.wait_for(run(), 90))
    assert sorted(stages) == [[1], [1], [1, 2], [1, 2]]
    assert sum(float(row.prize) for row in standings) == 30
    assert [each.external_id for each in feed[-1].results] == [row.external_id for row in standings]
    assert TournamentStarted(cup, 4, "30.00") in feed
    assert any(isinstance(each, TournamentCancelled) for each in feed)
    assert {each.tournament for each in feed if isinstance(each, TurnStarted | RoundSettled)} == {cup}


def test_a_racers_turns_end_with_the_last_hand_or_with_leaving(player):
    stayer, quitter = player(), player()
    race = stayer.open_tournament("Race", private=True, format="race", hands=3, ends_at=soon())
    race.start()
    for entry, stays in ((race, True), (quitter.tournament_at(race.link()), False)):
        entry.enter()
        for table in entry.tables():
            for view in table.turns():
                act(table, view) if stays else table.leave()
    assert [(row.hands, row.status) for row in race.standings()] == [(3, "done"), (0, "done")]


def test_a_wallet_pays_nothing_for_a_tournaments_chips(server):
    moved = []
    with App(server.url, server.add_app()[0].token) as app, closing(sqlite3.connect(":memory:")) as db:
        app.change_settings(currency="own", whole_amounts=True)
        wallet = Wallet(app, db, lambda _, n, key: not moved.append(-n), lambda _, n, key: moved.append(n))
        race = app.open_tournament("Race", format="race", hands=3, ends_at=soon())
        race.start()
        (entry := app.act_for("ana").tournament(race.id)).enter()
        table = next(entry.tables())
        for view in table.turns():
            wallet.catch_up()
            if "double" in view.you.actions:
                wallet.move("ana", "double", table.id, view)
            else:
                act(table, view)
        wallet.catch_up()
        assert (moved, wallet._turns) == ([], {})


@pytest.mark.parametrize(
    "pasted",
    [
        f"http://host:8000/#/tournaments/cup-1?invite={INVITE}",
        f"Join us (http://host:8000/#/tournaments/CUP-1/?from=chat&invite={INVITE}).",
        f"host:8000/\\#/tournaments/cup-1\\?invite\\={INVITE}",
        f"http://host:8000/api/v1/tournaments/cup-1/standings?invite={INVITE}",
        f"https://filter.example/?url=http%3A%2F%2Fhost%3A8000%2F%23%2Ftournaments%2Fcup-1%3Finvite%3D{INVITE}",
    ],
)
def test_a_link_is_found_however_it_was_pasted(pasted):
    link = find_tournament_link(pasted)
    assert (link, INVITE in repr(link)) == (TournamentLink("http://host:8000", "cup-1", INVITE), False)
    with Client(pasted) as client:
        assert client.tournament_at(link).invite == INVITE
