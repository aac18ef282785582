import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

import pytest
from django.core import signing
from django.test import Client

from accounts.models import App, AppKey, Player
from accounts.players.services import tickets
from blackjack_api.core import rate_limits
from tests.support.callers import BASE, Caller
from tests.support.streams import open_stream, parse


def ticket_for(caller, table="/tables/@me", **body):
    return caller.post(f"{table}/stream-ticket", **body)["url"]


def opened(url):
    """The first view of a stream, or the reason for its refusal."""
    response = Client().get(url)
    return response.json()["reason"] if response.status_code >= 400 else next(parse(response.text.split("\n")))[2]


def text_of(url):
    return parse_qs(urlsplit(url).query)["ticket"][0]


def content_of(url):
    return signing.b64_decode(text_of(url).partition(":")[0].encode()).decode()


def test_a_ticket_reads_one_stream_as_its_caller_and_ends_with_the_token(player):
    url, elsewhere = ticket_for(player), player.open_table()
    assert opened(url)["you"]["bankroll"] == opened(f"{url}&views=true")["you"]["bankroll"] == "1000.00"
    query = urlsplit(url).query
    assert opened(f"{BASE}{elsewhere}/stream?{query}") == opened(url[:-1]) == "ticket_unknown"
    assert opened(url.replace("/stream", "/events")) == "unknown_field"
    assert opened(f"{BASE}/me?{query}") == "token_missing"
    Caller(player.transport, token=text_of(url)).refused("not_authenticated", "/me", method="GET")
    player.ok("DELETE", "/tokens/current")
    assert opened(url) == "ticket_unknown"


@pytest.mark.parametrize("end", ["sign out", "new password"])
def test_a_sessions_ticket_hides_its_key_and_ends_with_that_session(player, client, end):
    for browser in (Client(), client):
        browser.force_login(Player.objects.get())
    url = client.post(f"{BASE}/tables/@me/stream-ticket").json()["url"]
    assert opened(url)["you"]["owner"]
    assert client.session.session_key not in content_of(url)
    client.logout() if end == "sign out" else Player.objects.update(password="another")
    assert opened(url) == "ticket_unknown"


@pytest.mark.parametrize(
    "end",
    [
        lambda app: AppKey.objects.all().delete(),
        lambda app: App.objects.update(is_active=False),
        lambda app: app.ok("DELETE", "/app/players/one"),
    ],
    ids=["key revoked", "app disabled", "user deleted"],
)
def test_a_keys_ticket_for_a_user_ends_with_either(app, end):
    url = ticket_for(app.acting_for("one"))
    assert opened(url)["you"]["owner"]
    end(app)
    assert opened(url) == "ticket_unknown"


def test_the_key_alone_gets_a_spectators_ticket(app):
    assert opened(ticket_for(app, app.open_table(practice=False)))["you"] is None


def test_a_ticket_lasts_a_day(player, monkeypatch):
    url, now = ticket_for(player), time.time()
    monkeypatch.setattr(time, "time", lambda: now + 24 * 3600 - 60)
    assert opened(url)["solo"]
    monkeypatch.setattr(time, "time", lambda: now + 24 * 3600)
    assert opened(url) == "ticket_unknown"


def test_a_ticket_hides_its_invite_and_ends_with_it(player, other):
    view = player.post("/tables", name="Friends", private=True)
    table = f"/tables/{view['id']}"
    other.refused("not_found", f"{table}/stream-ticket")
    url = ticket_for(other, table, invite=view["invite"])
    assert opened(url)["id"] == view["id"]
    assert view["invite"] not in content_of(url)
    player.post(f"{table}/invite")
    assert opened(url) == "table_not_found"


def test_opening_counts_against_the_callers_requests(player, settings, monkeypatch):
    url = ticket_for(player)
    settings.RATE_LIMITS = {"requests": 2}
    minute = secrets.randbelow(10**9)
    monkeypatch.setattr(rate_limits, "current_minute", lambda: minute)
    assert opened(url)["solo"] == opened(url)["solo"]
    player.refused("rate_limited", "/me", method="GET")


@contextmanager
def following(server, url, **headers):
    with server.http.stream("GET", url, headers=headers, timeout=10) as response:
        assert response.status_code == 200
        yield parse(response.iter_lines())


def test_a_ticket_resumes_ends_while_open_and_is_in_no_log(server):
    player = server.register()
    url = ticket_for(player)
    version = player.post("/tables/@me/bet", amount=1)["version"]
    with following(server, url, **{"Last-Event-ID": str(version - 1)}) as frames:
        name, number, _ = next(frames)
        assert (name != "snapshot", number) == (True, version)

    # The same ticket as it would be near the end of its day.
    signer = signing.Signer(key=(server.site.folder / "data" / "secret_key").read_text().strip(), salt=tickets._SALT)
    old = tickets.Ticket(*signer.unsign_object(text_of(url)))._replace(expires_at=int(time.time()) + 2)
    with following(server, f"{url.partition('?')[0]}?ticket={signer.sign_object(old)}") as frames:
        assert [name for name, _, _ in frames] == ["snapshot"]

    for broken in (f"{url}x", f"{url}&after=x", f"{url}%00", url.replace("/stream", "/nothing")):
        assert server.http.get(broken).is_client_error
    assert server.http.get(url, headers={"Host": "unknown.example.org"}).is_client_error
    assert "/stream" in server.output
    assert not any(part in server.output for part in text_of(url).split(":"))


@pytest.mark.slow
def test_streams_and_long_polls_end_on_leaving_the_group_but_not_before_the_bet_is_played(server):
    app = server.add_app()[0]
    for name in ("stays", "watches", "bets"):
        app.ok("PUT", f"/app/players/{name}", {"groups": ["room"]})
    stays, watches, bets = map(app.acting_for, ("stays", "watches", "bets"))
    body = {"name": "Room", "group": "room", "rules": {"drop_in": True, "bet_seconds": 600}}
    table = "/tables/" + app.ok("PUT", "/app/tables/room", body)["id"]
    version, url = bets.post(f"{table}/bet", amount=10)["version"], ticket_for(watches, table)
    with (
        ThreadPoolExecutor() as pool,
        following(server, url) as watching,
        open_stream(bets, table) as betting,
        open_stream(stays, table) as staying,
    ):
        poll = pool.submit(watches.send, "GET", f"{table}/events?after={version}&wait=30")
        time.sleep(0.3)
        for name in ("watches", "bets"):
            app.ok("PUT", f"/app/players/{name}", {"groups": []})
        assert [name for name, _, _ in watching] == ["snapshot"]
        assert poll.result(10).status_code == server.http.get(url).status_code == 404
        version = bets.ok("DELETE", f"{table}/bet")["version"]
        assert [number for _, number, _ in betting][-1] == version
        version = stays.post(f"{table}/bet", amount=10)["version"]
        assert version in (number for _, number, _ in staying)
