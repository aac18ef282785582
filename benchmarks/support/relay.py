"""A stand-in for a network between the service and its Postgres, which delays what the service sends."""

import multiprocessing
import socket
import threading
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


def _pass_on(source, target, delay):
    with suppress(OSError), source:
        while data := source.recv(1 << 16):
            if delay:
                time.sleep(delay)
            target.sendall(data)
        target.shutdown(socket.SHUT_RDWR)


def _relay(listener, port, delay):
    while True:
        near, far = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
        for source, target, seconds in ((near, far, delay), (far, near, 0)):
            source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=_pass_on, args=(source, target, seconds), daemon=True).start()


@contextmanager
def relayed(database_url, delay):
    """The URL of the same database, so many seconds further away."""
    port = urlsplit(database_url).port
    with socket.create_server(("127.0.0.1", 0)) as listener:
        relay = multiprocessing.Process(target=_relay, args=(listener, port, delay), daemon=True)
        relay.start()
        try:
            yield database_url.replace(f":{port}", f":{listener.getsockname()[1]}")
        finally:
            relay.terminate()
