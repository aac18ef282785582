import socket
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest

from blackjack_api.server.gateway import SLOW_READER_SECONDS
from tests.support.callers import Caller, sit_and_bet
from tests.support.follower import Follower, comparable
from tests.support.stored import table_id
from tests.support.streams import events_through, open_stream, parse

SPLIT_ROUND = "8S KD 6C 8H QD TD 3D 9S 2C KH"


def raw_stream(server, table, query=""):
    """A bare socket with a small buffer, which is read only when the test says."""
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.settimeout(30)
    connection.connect(("127.0.0.1", urlsplit(server.url).port))
    connection.sendall(f"GET /api/v1{table}/stream{query} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    return connection


def read_until(connection, mark):
    text = b""
    while mark not in text:
        piece = connection.recv(65536)
        assert piece, text
        text += piece


def test_a_snapshot_plus_the_events_after_it_is_a_fresh_snapshot(server):
    first, second = server.register(), server.register()
    table, viewers = first.open_table(SPLIT_ROUND, face_down=True), (first, second, server.visitor)
    with ExitStack() as stack:
        streams = [stack.enter_context(open_stream(viewer, table)) for viewer in viewers]
        followers = [Follower(next(stream)[2], viewer.name) for stream, viewer in zip(streams, viewers, strict=True)]
        steps = [lambda: sit_and_bet(table, first, second)]
        steps += [lambda move=move: first.post(f"{table}/{move}") for move in ("split", "double", "stand", "leave")]
        for step in (*steps, lambda: second.post(f"{table}/stand")):
            version = step()["version"]
            for viewer, stream, follower in zip(viewers, streams, followers, strict=True):
                polled = viewer.get(f"{table}/events?after={follower.view['version']}")["results"]
                assert events_through(stream, version) == polled
                for event in polled:
                    follower.apply(event)
                assert follower.view == comparable(viewer.get(table))
    assert followers[2].view["seats"][0]["stake"] == "110.00"


def test_a_stream_resumes_from_any_event_and_a_lost_cursor_gets_a_snapshot(server):
    player = server.register()
    table = player.open_table("AD 9S KD 9H " * 60)
    player.post(f"{table}/join")
    version = [player.post(f"{table}/bet", amount=1)["version"] for _ in range(60)][-1]
    assert version > 600
    for cursor in (0, version - 1):
        with open_stream(player, table, "?after=7", last_id=cursor) as frames:
            assert [event["id"] for event in events_through(frames, version)] == list(range(cursor + 1, version + 1))
    server.site.query(f"DELETE FROM tables_event WHERE table_id = '{table_id(table)}' AND number <= 10")
    for cursor, first in ((10, 11), (9, version), (version + 1, version), ("junk", version)):
        with open_stream(player, table, last_id=cursor) as frames:
            name, event_id, _ = next(frames)
            assert (event_id, name == "snapshot") == (first, first == version)
    page = player.get(f"{table}/events?after=9")
    assert (page["last"], page["results"][0]["type"], page["results"][0]["view"]["round"]) == (version, "snapshot", 60)


def test_views_can_follow_the_events(server):
    player = server.register()
    table = player.open_table()
    with open_stream(player, table, "?views=true") as frames:
        next(frames)
        player.post(f"{table}/join")
        assert (next(frames)[0], next(frames)[2]["you"]["actions"]) == ("joined", ["bet"])


def test_a_client_can_ask_for_more_frequent_comments(server):
    table = server.register().open_table()
    with raw_stream(server, table, "?keep_alive=1") as connection:
        connection.settimeout(10)  # less than the usual 15 seconds
        for _ in range(2):
            read_until(connection, b": still here")
    for seconds in (0, 16, "soon"):
        assert server.visitor.send("GET", f"{table}/stream?keep_alive={seconds}").status_code == 400


def test_an_open_stream_keeps_a_place_in_the_queue(server):
    seated, streaming, silent = (server.register() for _ in range(3))
    table = seated.open_table("KD 9S QD 9H", seats=1, idle_seconds=2)
    sit_and_bet(table, seated)
    with open_stream(streaming, table) as frames:
        streaming.post(f"{table}/join")
        silent.post(f"{table}/join")
        assert next(data for name, _, data in frames if name == "left")["player"] == silent.name
    assert seated.get(table)["queue"] == [streaming.name]


def test_a_revoked_token_loses_its_stream(server):
    player = server.register()
    with open_stream(player, player.open_table()) as frames:
        player.ok("DELETE", "/tokens/current")
        assert [name for name, _, _ in frames] == ["snapshot"]


@pytest.mark.parametrize("ending", ["signed out", "new password"])
def test_a_session_that_has_ended_loses_its_stream(server, ending):
    player = server.register()
    with httpx.Client(base_url=server.url, trust_env=False) as browser:
        Caller(browser, token=player.token).post("/sessions")
        with open_stream(Caller(browser), player.open_table()) as frames:
            assert next(frames)[2]["you"]
            if ending == "signed out":
                Caller(browser).send(
                    "DELETE", "/sessions/current", headers={"X-CSRFToken": browser.cookies["csrftoken"]}
                )
            else:
                player.ok("PUT", "/me/password", {"password": "a good password"})
            assert list(frames) == []


def test_shutdown_ends_streams_cleanly(site):
    server = site.serve()
    with open_stream(server.visitor, "/tables/classic") as frames:
        next(frames)
        server.popen.terminate()
        assert list(frames) == []  # a stream that was cut off would raise
    server.popen.wait(20)
    assert "ERROR" not in server.output


def test_a_change_by_another_process_arrives(site):
    server = site.serve("--no-clock")
    site.start("clock")
    player = server.register()
    table = player.open_table("KD 9S QD 9H", turn_seconds=1)
    with open_stream(server.visitor, table) as frames:
        sit_and_bet(table, player)
        assert next(data for name, _, data in frames if name == "settled")["results"][0]["net"] == "10.00"


@pytest.mark.postgres
def test_a_change_is_announced_to_other_nodes_after_its_commit(server):
    player = server.register()
    table = player.open_table()
    with server.site.connect() as connection:
        connection.execute("LISTEN blackjack_tables")
        player.post(f"{table}/join")
        assert any(table_id(table) in notice.payload for notice in connection.notifies(timeout=20))


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="counts threads in /proc")
@pytest.mark.slow
def test_2000_streams_take_no_thread_and_no_connection_each(site):
    resource = pytest.importorskip("resource")
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    server = site.serve()
    with ExitStack() as stack:
        streams = [stack.enter_context(raw_stream(server, "/tables/classic")) for _ in range(2000)]
        for stream in streams:
            read_until(stream, b"event: snapshot")
        server.register().post("/tables/classic/join")
        for stream in streams:
            read_until(stream, b"event: joined")
        assert len(list(Path(f"/proc/{server.popen.pid}/task").iterdir())) < 30
        if site.database_url:
            assert site.query("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()")[0][0] < 20


def test_a_slow_reader_is_dropped_and_resumes_without_a_gap(server):
    player = server.register()
    table = player.open_table()
    player.post(f"{table}/join")
    # More than every buffer on the way can hold.
    where, version = f"table_id = '{table_id(table)}'", 60_000
    server.site.query(
        "INSERT INTO tables_event (table_id, number, at, data) WITH RECURSIVE counted(n) AS"
        f" (SELECT 2 UNION ALL SELECT n + 1 FROM counted WHERE n < {version})"
        f" SELECT table_id, n, at, data FROM counted, tables_event WHERE {where}"
    )
    setter = "jsonb_set(state, '{version}', '%d')" if server.site.database_url else "json_set(state, '$.version', %d)"
    server.site.query(
        f"UPDATE tables_table SET version = {version}, state = {setter % version} WHERE id = '{table_id(table)}'"
    )
    with raw_stream(server, table, "?after=0") as slow:
        time.sleep(SLOW_READER_SECONDS + 3)
        text = b"".join(iter(lambda: slow.recv(1 << 20), b""))  # ends only because the server has hung up
    seen = [event_id for _, event_id, _ in parse(text.decode().split("\n"))]
    assert 0 < len(seen) < version
    with open_stream(server.visitor, table, last_id=seen[-1]) as frames:
        seen += [event["id"] for event in events_through(frames, version)]
    assert seen == list(range(1, version + 1))


def test_at_a_private_table_only_the_owners_views_have_the_invite_and_a_stream_ends_with_its_access(server):
    owner, guest = server.register(), server.register()
    view = owner.post("/tables", name="Friends", private=True)
    table, query = f"/tables/{view['id']}", f"?views=true&invite={view['invite']}"
    guest.post(f"{table}/join", invite=view["invite"])
    with (
        open_stream(owner, table, "?views=true") as owners,
        open_stream(guest, table) as guests,
        open_stream(server.register(), table, query) as onlookers,
    ):
        owner.post(f"{table}/kick", player=guest.name)
        last_frames = list(guests)
        assert [name for name, _, _ in last_frames] == ["snapshot", "changed", "left"]
        assert owner.get(table)["invite"] not in str(last_frames)
        renewed = owner.post(f"{table}/invite")
        assert not [data for _, _, data in onlookers if "invite" in data]
        assert any(data.get("invite") == renewed["invite"] for _, _, data in owners)
