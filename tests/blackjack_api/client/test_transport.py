"""The Python client behind proxies, redirects and TLS."""

import os
import socket
import socketserver
import ssl
import threading
from contextlib import contextmanager, suppress
from select import select
from urllib.parse import urlsplit

import httpx
import pytest
import trustme

from blackjack_api.client import ApiError, Client, Unreachable
from blackjack_api.client.network import proxy_for
from blackjack_api.values.errors import StartupError


@pytest.fixture(autouse=True)
def bare_environment(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy") or name.startswith("SSL_CERT")]:
        monkeypatch.delenv(name)


@contextmanager
def relay(server, greet):
    """Yields a port whose connections are passed to `greet`, and then joined to the server."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError), socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as far:
                near = greet(self.request)
                while data := (source := select([near, far], [], [])[0][0]).recv(65536):
                    (far if source is near else near).sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as listener:
        listener.daemon_threads = True
        threading.Thread(target=listener.serve_forever, args=[0.01], daemon=True).start()
        yield listener.server_address[1]
        listener.shutdown()


def test_a_socks_proxy_is_used_beside_an_ipv6_range_in_no_proxy(server, monkeypatch):
    asked = []

    def socks(connection):
        connection.recv(16)
        connection.sendall(b"\5\0")
        asked.append(connection.recv(300))
        connection.sendall(b"\5\0\0\1" + bytes(6))
        return connection

    with relay(server, socks) as port:
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{port}")
        monkeypatch.setenv("NO_PROXY", "fd00::/8,::1/128,.internal")
        with Client("http://blackjack.test", patience=0, headers={"Host": "localhost"}) as client:
            assert client.table("classic").view().id == "classic"
    assert b"blackjack.test" in asked[0]


def test_a_proxy_that_speaks_no_socks_gives_no_traceback(server, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", server.url.replace("http", "socks5"))
    with Client("http://blackjack.test", patience=0) as client, pytest.raises(Unreachable, match="SOCKS5"):
        client.tables()


@pytest.mark.parametrize("exceptions", ["localhost,*", " * ", "http://blackjack.test", "all://blackjack.test"])
def test_no_proxy_is_read_as_httpx_reads_it(monkeypatch, exceptions):
    monkeypatch.setenv("http_proxy", "proxy.test:3128")
    monkeypatch.setenv("no_proxy", exceptions)
    assert proxy_for(httpx.URL("http://blackjack.test:8000")) is None


@pytest.mark.parametrize(
    ("url", "is_proxied"),
    [
        *[(url, False) for url in ("http://localhost", "http://[::1]:80", "http://[fd00::7]", "http://10.1.2.3:8000")],
        *[(url, False) for url in ("https://a.internal", "http://example.org:8000")],
        *[(url, True) for url in ("http://[2001:db8::1]", "http://192.0.2.1", "https://example.org")],
    ],
)
def test_which_hosts_go_through_the_proxy(monkeypatch, url, is_proxied):
    monkeypatch.setenv("all_proxy", "proxy.test:3128")
    monkeypatch.setenv("no_proxy", "fd00::/8, 10.0.0.0/8,.internal,example.org:8000")
    assert proxy_for(httpx.URL(url)) == ("http://proxy.test:3128" if is_proxied else None)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ALL_PROXY", "socks4://u:hidden@proxy.test"),
        ("HTTPS_PROXY", "http://proxy.test:hidden"),
        ("SSL_CERT_FILE", "/no"),
    ],
)
def test_a_bad_variable_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(StartupError, match=name) as fault:
        Client("https://blackjack.test")
    assert "hidden" not in str(fault.value)


def test_a_bad_certificate_is_told_at_once_and_ssl_cert_file_mends_it(server, monkeypatch, tmp_path):
    authority, context, handshakes = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), []
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")

    def tls(connection):
        handshakes.append(connection)
        return context.wrap_socket(connection, server_side=True)

    with relay(server, tls) as port:
        with Client(f"https://127.0.0.1:{port}") as client, pytest.raises(Unreachable, match="is not trusted"):
            client.tables()
        assert len(handshakes) == 1
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        with Client(f"https://127.0.0.1:{port}") as client:
            assert client.table("classic").view().id == "classic"


def test_other_faults_that_no_waiting_mends_are_named(server):
    with Client(server.url.replace("http", "https")) as client, pytest.raises(Unreachable, match="not speak HTTPS"):
        client.tables()
    with Client(server.url, "token\n") as client, pytest.raises(Unreachable, match="such as the token"):
        client.me()


def test_a_redirect_to_https_names_the_address_to_use(site):
    https = {"BLACKJACK_HTTPS": "on", "BLACKJACK_TRUSTED_PROXIES": "127.0.0.1"}
    url = site.serve(headers={"X-Forwarded-Proto": "https"}, **https).url
    with Client(url) as client, pytest.raises(ApiError, match=f"Use the address {url.replace('http', 'https')}$"):
        client.register("anyone")
