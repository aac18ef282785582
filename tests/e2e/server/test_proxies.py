import socket

import httpx
import pytest

from tests.support.callers import Caller, expect_problem

DIRECT = {"REMOTE_ADDR": "127.0.0.1", "HTTP_HOST": "127.0.0.1:8000"}


def has_ipv6():
    try:
        with socket.create_server(("::1", 0), family=socket.AF_INET6):
            return True
    except OSError:
        return False


@pytest.mark.parametrize(
    ("address", "host"),
    [
        ("127.0.0.1", "localhost:8000"),
        ("127.0.0.5", "127.0.0.1"),
        ("::1", "[::1]:80"),
        ("::ffff:127.0.0.1", "LOCALHOST"),
    ],
)
def test_metrics_need_no_token_from_this_machine(db, client, address, host):
    assert b"blackjack_moves_total" in client.get("/metrics", REMOTE_ADDR=address, HTTP_HOST=host).content


@pytest.mark.parametrize(
    "difference",
    [
        {"REMOTE_ADDR": "192.0.2.1"},
        {"REMOTE_ADDR": "::ffff:192.0.2.1"},
        {"REMOTE_ADDR": ""},  # a Unix socket
        {"HTTP_X_FORWARDED_FOR": "127.0.0.1"},
        {"HTTP_X_FORWARDED_PROTO": "https"},
        {"HTTP_FORWARDED": "for=192.0.2.1"},
        {"HTTP_X_REAL_IP": "192.0.2.1"},
        {"HTTP_VIA": "1.1 proxy"},
        {"HTTP_HOST": "blackjack.example.org"},
        {"SERVER_PROTOCOL": "HTTP/1.0"},
    ],
    ids=str,
)
def test_without_a_token_metrics_are_refused_at_any_sign_of_a_proxy_or_another_machine(client, difference):
    assert (
        "BLACKJACK_METRICS_TOKEN"
        in expect_problem(client.get("/metrics/", **DIRECT | difference), "forbidden")["detail"]
    )


@pytest.mark.parametrize("address", ["127.0.0.1", "::ffff:127.0.0.1"])
def test_a_trusted_proxy_that_adds_no_header_is_no_direct_caller(client, settings, address):
    settings.TRUSTED_PROXIES = ["127.0.0.1/32"]
    expect_problem(client.get("/metrics", **DIRECT | {"REMOTE_ADDR": address}), "forbidden")


@pytest.mark.skipif(not has_ipv6(), reason="needs IPv6")
def test_on_an_ipv6_socket_an_ipv4_proxy_is_trusted_and_its_clients_have_their_own_limits(site):
    site.environment |= {"BLACKJACK_RATE_LIMITS": "on", "BLACKJACK_REGISTRATIONS_PER_MINUTE": "2"}
    # This sees IPv4 callers as `::` does, but is open to this machine only.
    process = site.start("serve", "--host", "::ffff:127.0.0.1", "--port", "0", BLACKJACK_TRUSTED_PROXIES="127.0.0.0/30")
    url = "http://127.0.0.1:" + process.wait_for(r":(\d+)/docs")[1]

    def register(number, forwarded_for, source="127.0.0.1"):
        transport = httpx.HTTPTransport(local_address=source)
        with httpx.Client(base_url=url, transport=transport, timeout=60, trust_env=False) as http:
            headers = {"X-Forwarded-For": forwarded_for}
            return Caller(http).send("POST", "/players", {"username": f"player{number}"}, headers).status_code

    forms = ["192.0.2.1", "::ffff:192.0.2.1", "192.0.2.1, ::ffff:127.0.0.2", "192.0.2.1", "192.0.2.1"]
    assert 429 in [register(*each) for each in enumerate(forms)]  # five, as a new minute may begin
    assert (register(5, "::ffff:192.0.2.2"), register(6, "192.0.2.1", source="127.0.0.9")) == (201, 201)
    assert [line.count("from 127.0.0.9 is") for line in process.output.splitlines() if "is ignored" in line] == [1]
