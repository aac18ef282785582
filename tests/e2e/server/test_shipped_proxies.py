"""The proxy files of deploy/, in the real programs. benchmarks.failover takes HAProxy's through failures."""

import os
import shutil
import ssl
from contextlib import ExitStack

import httpx
import pytest

from benchmarks.failover.cluster import BEHIND_A_PROXY, start_haproxy
from scripts.postgres import free_port
from tests.support.callers import BASE, Caller, sit_and_bet
from tests.support.deploy import adapt, make_certificate
from tests.support.servers import Process, eventually, listens
from tests.support.streams import events_through, parse

pytestmark = pytest.mark.any_database


def run_nginx(site, plain_port, tls_port, node_port):
    certificate, key = make_certificate(site.folder)
    replacements = {
        "listen 80": f"listen 127.0.0.1:{plain_port}",
        "listen [::]:80": f"listen 127.0.0.2:{plain_port}",
        "listen 443": f"listen 127.0.0.1:{tls_port}",
        "listen [::]:443": f"listen 127.0.0.2:{tls_port}",
        "127.0.0.1:8000": f"127.0.0.1:{node_port}",
        "/var/log/nginx/error.log": "stderr",
        "/etc/letsencrypt/live/blackjack.example.org/fullchain.pem": certificate,
        "/etc/letsencrypt/live/blackjack.example.org/privkey.pem": key,
    }
    shipped = adapt("nginx.conf", site.folder / "shipped.conf", replacements)
    folders = "".join(f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (config := site.folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}"
        f" http {{ access_log off; {folders} include {shipped}; }}"
    )
    process = Process(site, ["nginx", "-p", site.folder, "-c", config], os.environ)
    return process, ssl.create_default_context(cafile=certificate)


def run_haproxy(site, plain_port, tls_port, node_port):
    process, proxy = start_haproxy(site, plain_port, tls_port, [node_port, node_port])
    return process, proxy.tls


@pytest.mark.parametrize(("program", "run"), [("nginx", run_nginx), ("haproxy", run_haproxy)], ids=["nginx", "haproxy"])
def test_a_shipped_proxy_passes_play_streams_and_addresses_but_not_metrics(site, program, run):
    if not (shutil.which(program) and shutil.which("openssl")):
        pytest.skip(f"needs {program} and openssl")
    limits = {"BLACKJACK_RATE_LIMITS": "on", "BLACKJACK_REGISTRATIONS_PER_MINUTE": "2"}
    node = site.start("serve", "--port", "0", BLACKJACK_METRICS_TOKEN="secret", **BEHIND_A_PROXY, **limits)
    node_port, plain_port, tls_port = node.wait_for(r":(\d+)/docs")[1], free_port(), free_port()
    proxy, tls = run(site, plain_port, tls_port, node_port)
    with ExitStack() as stack:
        stack.callback(proxy.kill)
        eventually(lambda: listens(tls_port) or proxy.popen.poll() is not None)
        assert proxy.popen.poll() is None, proxy.output

        def client(address):
            transport = httpx.HTTPTransport(verify=tls, local_address=address)
            return stack.enter_context(
                httpx.Client(base_url=f"https://127.0.0.1:{tls_port}", transport=transport, timeout=60, trust_env=False)
            )

        http = client("127.0.0.1")
        eventually(lambda: http.get("/readyz").status_code == 200)
        plain = http.post(f"http://127.0.0.1:{plain_port}/api/v1/players")
        assert (plain.status_code, plain.headers["Location"][:17]) == (308, "https://127.0.0.1")

        player = Caller(http).register()
        table = player.open_table("TS 9H KD 8C")
        with http.stream("GET", f"{BASE}{table}/stream", headers={"Authorization": f"Bearer {player.token}"}) as stream:
            frames = parse(stream.iter_lines())
            next(frames)  # the table as it is
            view = player.post(f"{table}/stand", turn=sit_and_bet(table, player)["turn"]["id"])
            assert "move" in [event["type"] for event in events_through(frames, view["version"])]

        listing = http.get("/api/v1/tables?limit=1")
        assert listing.json()["next"].startswith(f"https://127.0.0.1:{tls_port}/")
        assert "Strict-Transport-Security" in listing.headers

        def register(address, number):
            claim = {"X-Forwarded-For": f"192.0.2.{number}"}
            return Caller(client(address)).send("POST", "/players", {"username": f"user{number}"}, claim).status_code

        assert 429 in [register("127.0.0.9", number) for number in range(5)]  # five, as a new minute may begin
        assert register("127.0.0.10", 5) == 201

        token = {"Authorization": "Bearer secret"}
        assert http.get(f"http://127.0.0.1:{node_port}/metrics", headers=token).status_code == 200
        for path in ("/metrics", "/metrics/", "/%6detrics"):
            assert http.get(path, headers=token).status_code == 404

        node.kill()
        assert http.get("/api/v1/tournaments/x?invite=the-invite").status_code in (502, 503)
        assert "the-invite" not in proxy.output
