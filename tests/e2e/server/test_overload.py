"""What one caller may hold, and what a full lane does. benchmarks/overload.py measures the effect on a move."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.support.callers import expect_problem, sit_and_bet
from tests.support.servers import ADMIN_PASSWORD, Site, eventually
from tests.support.streams import open_stream

# A download of the ledger that has no end, and says how far it has got.
ENDLESS = """
import itertools, pathlib, django
from blackjack_api import cli
django.setup()
from accounts.ledger.api import statements

def pages(call, rows, key):
    try:
        yield from itertools.repeat(list(rows) * 100)
    finally:
        print("A download has ended.", flush=True)

statements._every_page = pages
cli.main()
"""


@pytest.fixture(scope="module")
def limited(tmp_path_factory, started_once):
    with Site(tmp_path_factory.mktemp("limited"), copy_of=started_once) as site:
        limits = {"BLACKJACK_RATE_LIMITS": "on", "BLACKJACK_STREAMS_PER_CALLER": "2"}
        yield site.serve(command=(sys.executable, "-c", ENDLESS, "serve"), **limits, BLACKJACK_SIGN_INS_PER_MINUTE="99")


def test_a_caller_and_an_address_hold_only_their_share_of_streams(limited):
    *players, late = (limited.register() for _ in range(11))
    readers = []  # a stream closes with its reader

    def fill(streams, player):
        for _ in range(2):
            readers.append(streams.enter_context(open_stream(player, "/tables/vegas")))
            next(readers[-1])

    with ExitStack() as streams:
        fill(streams, players[0])
        for route in ("?wait=5", "/stream"):
            assert "One caller" in players[0].refused("rate_limited", f"/tables/pitch{route}", method="GET")["detail"]
        for player in players[1:]:
            fill(streams, player)
        assert "One address" in late.refused("rate_limited", "/tables/pitch?wait=5", method="GET")["detail"]
    eventually(lambda: players[0].send("GET", "/tables/pitch?wait=0.01").status_code == 200)


def test_downloads_are_limited_and_end_when_their_reader_hangs_up(limited):
    player = limited.register()
    headers = {"Authorization": f"Bearer {player.token}"}
    with ExitStack() as downloads:
        opened = [
            downloads.enter_context(limited.http.stream("GET", "/api/v1/me/ledger.csv", headers=headers))
            for _ in range(4)
        ]
        readers = [each.iter_bytes(10_000) for each in opened]
        assert all(b"grant" in next(reader) for reader in readers)
        with limited.http.stream("GET", "/api/v1/me/hands?format=csv", headers=headers) as fifth:
            assert fifth.status_code == 429
    eventually(lambda: limited.output.count("A download has ended.") == 4)


@pytest.mark.slow
def test_sign_ins_beyond_their_lane_are_refused_and_nothing_else_is(limited):
    player = limited.register()
    table = player.open_table("KD 9S QD 9H")
    credentials = {"username": "admin", "password": ADMIN_PASSWORD}
    with ThreadPoolExecutor(40) as pool:
        sign_ins = [pool.submit(limited.visitor.send, "POST", "/tokens", credentials) for _ in range(40)]
        first = eventually(
            lambda: next((each.result() for each in sign_ins if each.done() and each.result().is_error), None)
        )
        assert ("passwords" in expect_problem(first, "busy")["detail"], first.headers["Retry-After"]) == (True, "1")
        limited.register()
        assert sit_and_bet(table, player)["phase"] == "playing"
        assert not all(each.done() for each in sign_ins)
    assert {each.result().status_code for each in sign_ins} == {201, 503}


def test_odds_for_new_rules_wait_their_turn_or_are_refused_while_known_ones_are_answered(limited):
    player, other = limited.register(), limited.register()
    known = other.get("/tables/classic/odds")
    tables = [player.open_table(decks=decks, max_hands=1) for decks in range(1, 11)]
    with ThreadPoolExecutor(10) as pool:
        answers = [pool.submit(player.send, "GET", f"{table}/odds") for table in tables]
        eventually(lambda: any(each.done() and each.result().status_code == 503 for each in answers))
        assert other.get("/tables/classic/odds") == known
    served = [each.result().json()["house_edge"] for each in answers if each.result().status_code == 200]
    assert len(set(served)) == len(served) >= 6


def test_a_question_is_read_again_once_its_odds_are_worked_out(limited):
    odds = limited.register().post("/odds", rules={"max_hands": 1, "charlie": 5}, without=["AS"])
    assert list(odds["charts"]) == ["cards_2", "cards_3", "cards_4"]
