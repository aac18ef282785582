"""A TCP relay in front of a test's server, which can go silent as a dead network does: nothing is closed or refused."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


class _Handler(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(OSError), socket.create_connection(self.server.target) as upstream:
            other_end = {self.request: upstream, upstream: self.request}
            while True:
                for source in select.select(list(other_end), [], [])[0]:
                    data = source.recv(65536)
                    self.server.is_passing.wait()
                    if not data:
                        return
                    other_end[source].sendall(data)


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.target = ("127.0.0.1", urlsplit(server.url).port)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.is_passing = threading.Event()
        self.is_passing.set()

    @contextmanager
    def silence(self):
        self.is_passing.clear()
        try:
            yield
        finally:
            self.is_passing.set()


@contextmanager
def relay_to(server):
    with Relay(server) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield relay
        finally:
            relay.shutdown()
