"""What clients really put on the wire."""

import asyncio
import http.client
import json
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from blackjack_api.server.wsgi_adapter import read_request
from tests.support.callers import expect_problem
from tests.support.servers import ON_POSTGRES, Site, eventually

ORIGIN = "https://play.example.org"
H2C = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABkAAQCAAAAAAIAAAAA\r\n"
HOLD_TABLES = "BEGIN; LOCK tables_table" if ON_POSTGRES else "BEGIN IMMEDIATE"
IMPATIENT = """
from blackjack_api import cli
import django
django.setup()
from blackjack_api.server import dispatch, wsgi_adapter
from tables.live.services import hub
wsgi_adapter.BODY_SECONDS, dispatch.THREAD_WAIT_SECONDS, hub.MAX_LISTENERS = 0.5, 1, 0
cli.main()
"""


@pytest.fixture(scope="module")
def impatient(tmp_path_factory, started_once):
    """A server whose limits are quick to reach."""
    with Site(tmp_path_factory.mktemp("impatient"), copy_of=started_once) as site:
        command = (sys.executable, "-c", IMPATIENT, "serve", "--no-clock")
        yield site.serve(command=command, BLACKJACK_CORS_ORIGINS=ORIGIN, BLACKJACK_THREADS="1")


@contextmanager
def wire(server):
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=20) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield connection


def answer_on(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    response.problem = response.view = json.loads(response.read())
    return response


def head(player, path, more):
    lines = (
        f"POST /api/v1{path} HTTP/1.1\r\nHost: localhost\r\nOrigin: {ORIGIN}\r\nAuthorization: Bearer {player.token}"
    )
    return f"{lines}\r\n{more}\r\n".encode()


@pytest.mark.parametrize("piece", [10_000, 7], ids=["at once", "in pieces"])
@pytest.mark.parametrize(
    ("framing", "body"),
    [("Content-Length: 9\r\n", b"%b=20"), ("Transfer-Encoding: chunked\r\n", b"6\r\n%b\r\n3\r\n=20\r\n0\r\n\r\n")],
    ids=["with a length", "chunked"],
)
def test_an_offer_to_upgrade_is_ignored_and_the_body_read(server, framing, body, piece):
    player = server.register()
    table = player.open_table()
    with wire(server) as connection:
        for action, field, stake in (("join", b"buy_in", "20.00"), ("top-up", b"amount", "40.00")):
            request = head(player, f"{table}/{action}", H2C + framing) + body % field
            for start in range(0, len(request), piece):
                connection.sendall(request[start : start + piece])
            assert answer_on(connection).view["seats"][0]["stake"] == stake
    assert "upgrade" not in server.output.lower()


def test_a_body_that_is_cut_short_is_not_acted_on(server):
    player = server.register()
    table = player.open_table()
    with wire(server) as connection:
        connection.sendall(head(player, f"{table}/join", f"{H2C}Content-Length: 10\r\n") + b"buy_in=20")
        connection.shutdown(socket.SHUT_WR)
        assert not connection.recv(12).endswith(b"200")
    assert player.get(table)["seats"] == []


def test_nor_is_it_if_another_server_hands_it_over_as_whole():
    async def receive():
        return {"type": "http.request", "body": b"buy_in=2"}

    scope = {"method": "POST", "path": "/", "query_string": b"", "scheme": "http"}
    environ = asyncio.run(read_request(scope | {"headers": [(b"content-length", b"9")]}, receive))
    assert environ["blackjack.rejection"].detail == "Only 8 of the body's 9 bytes arrived."


def is_logged_and_counted(server, headers, status):
    (line,) = [
        json.loads(line) for line in server.output.splitlines() if '"ms"' in line and headers["X-Request-ID"] in line
    ]
    return line["status"] == status and f'status="{status}"' in server.http.get("/metrics").text


@pytest.mark.parametrize(
    ("rest", "status", "code"),
    [
        pytest.param("Content-Length: 10\r\n\r\nbuy_in=20", 408, "invalid", id="a stalled body"),
        pytest.param(f"X-Big: {'x' * 66_000}\r\nConnection: close\r\n\r\n", 431, "too_large", id="a big header"),
    ],
)
def test_a_request_past_a_limit_is_refused_like_any_other(impatient, rest, status, code):
    player = impatient.register()
    table = player.open_table()
    with wire(impatient) as connection:
        connection.sendall(head(player, f"{table}/join", "").removesuffix(b"\r\n") + rest.encode())
        response = answer_on(connection)
        assert connection.recv(1) == b""
    assert (response.status, response.problem["status"], response.problem["code"]) == (status, status, code)
    assert response.headers["Access-Control-Allow-Origin"] == ORIGIN
    assert is_logged_and_counted(impatient, response.headers, status)
    assert (player.get(table)["seats"], "Traceback" in impatient.output) == ([], False)


@pytest.mark.parametrize(
    ("rest", "status"),
    [
        pytest.param(f"X-Big: {'x' * 300_000}", 431, id="an endless header"),
        pytest.param("X-Small: x\r\n" * 6000 + "\r\n", 431, id="many headers"),
        pytest.param("Accept: */*\r\nNo colon\r\n\r\n", 400, id="not HTTP"),
    ],
)
def test_what_the_http_server_cannot_read_gets_a_bare_status(server, rest, status):
    with wire(server) as connection:
        connection.sendall(f"GET /api/v1/cards HTTP/1.1\r\nHost: localhost\r\n{rest}".encode())
        assert connection.recv(12) == b"HTTP/1.1 %d" % status


def test_an_empty_line_after_a_request_does_not_end_its_answer(impatient):
    player = impatient.register()
    with wire(impatient) as connection, impatient.site.connect() as holder:
        holder.execute(HOLD_TABLES)
        connection.sendall(head(player, "/tables/pitch/leave", ""))
        time.sleep(0.1)  # so that it is a packet of its own
        connection.sendall(b"\r\n")
        assert answer_on(connection).status == 503


def test_headers_within_the_limit_pass(server):
    assert server.http.get("/api/v1/tables", headers={"Cookie": f"other={'x' * 60_000}"}).status_code == 200


def test_a_worker_with_no_room_for_a_stream_refuses_it_like_any_other(impatient):
    response = impatient.http.get("/api/v1/tables/classic/stream", headers={"Origin": ORIGIN})
    assert "as many streams" in expect_problem(response, "busy")["detail"]
    assert (response.headers["Access-Control-Allow-Origin"], response.headers["Retry-After"]) == (ORIGIN, "1")
    assert is_logged_and_counted(impatient, response.headers, 503)


def test_requests_that_get_no_thread_in_time_are_refused_like_any_other(impatient):
    player = impatient.register()
    with impatient.site.connect() as holder, ThreadPoolExecutor(20) as pool:
        holder.execute(HOLD_TABLES)
        answers = list(pool.map(lambda _: player.send("POST", "/tables/vegas/join", {}, {"Origin": ORIGIN}), range(20)))
    assert {(each.status_code, each.headers.get("Access-Control-Allow-Origin")) for each in answers} == {(503, ORIGIN)}
    assert all(is_logged_and_counted(impatient, each.headers, 503) for each in answers)


def test_an_answer_without_a_body_has_no_length_and_no_view_is_stored(server):
    player = server.register()
    for caller in (server.visitor, player):
        view = caller.send("GET", "/tables/pitch")
        same = caller.send("GET", "/tables/pitch", headers={"If-None-Match": view.headers["ETag"]})
        assert (same.status_code, same.headers.get("Content-Length")) == (304, None)
        assert view.headers["Cache-Control"] == same.headers["Cache-Control"] == "no-store"
        assert view.headers["Content-Length"] == str(len(view.content))
    assert "Content-Length" not in player.send("DELETE", "/tokens/current").headers


@pytest.mark.parametrize(("path", "status"), [("/api/v1/sessions/current", 200), ("/api/v1/me", 401), ("/admin/", 302)])
def test_a_session_cookie_with_a_nul_is_no_session(server, path, status):
    assert server.http.get(path, headers={"Cookie": r'sessionid="abcd\000efgh"'}).status_code == status


def test_a_proxy_that_is_not_trusted_is_named_once(impatient):
    for _ in range(2):
        impatient.http.get("/api/v1/cards", headers={"X-Forwarded-For": "192.0.2.1"})
    assert eventually(lambda: impatient.output.count("X-Forwarded-For from 127.0.0.1 is ignored")) == 1


def test_a_static_file_can_be_revalidated(server):
    tag = server.http.get(path := "/static/core/admin.css").headers["ETag"]
    assert server.http.get(path, headers={"If-None-Match": tag}).status_code == 304
