from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from tests.support.callers import sit_and_bet


@pytest.fixture
def held():
    """Starts a request, and makes sure that it is not answered at once."""
    with ThreadPoolExecutor() as threads:

        def start(caller, path):
            future = threads.submit(caller.get, path)
            assert not wait([future], 0.3).done
            return future

        yield start


def test_events_are_held_until_there_is_one(server, held):
    player = server.register()
    table = player.open_table()
    assert server.visitor.get(f"{table}/events?wait=0.1") == {"results": [], "last": 0}
    poll = held(server.visitor, f"{table}/events?wait=30")
    player.post(f"{table}/join")
    assert [event["type"] for event in poll.result(10)["results"]] == ["joined"]


def test_the_view_is_held_until_it_is_the_callers_turn(server, held):
    first, second = server.register(), server.register()
    table = first.open_table("2D KD 9S 3D QD 9H 4D")
    sit_and_bet(table, first, second)
    poll = held(second, f"{table}?wait=30")
    first.post(f"{table}/hit")
    assert not wait([poll], 0.3).done
    first.post(f"{table}/stand")
    assert "stand" in poll.result(10)["you"]["actions"]


def test_who_loses_their_place_stops_waiting(server, held):
    first, second = server.register(), server.register()
    table = first.open_table(seats=1)
    first.post(f"{table}/join")
    second.post(f"{table}/join")
    poll = held(second, f"{table}?wait=30")
    first.patch(table, status="closed")
    assert poll.result(10)["you"]["queue_position"] is None


def test_a_wait_has_a_limit(server):
    assert "0 to 30" in server.visitor.refused("invalid", "/tables/classic?wait=31", method="GET")["detail"]
