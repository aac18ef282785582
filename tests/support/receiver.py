"""A receiver of webhooks, which checks each with the standard's own library."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from standardwebhooks import Webhook


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        receiver, body = self.server, self.rfile.read(length := int(self.headers["Content-Length"]))
        if len(body) < length:
            return  # the sender was killed halfway, and another must post it again
        status = receiver.status
        receiver.posts.append((self.path, dict(self.headers), body, status))
        if status is None:
            receiver.closing.wait()
            return
        self.send_response(status)
        self.send_header("Content-Length", "0")
        self.send_header("Location", "/elsewhere")
        if receiver.retry_after is not None:
            self.send_header("Retry-After", receiver.retry_after)
        self.end_headers()

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


class Receiver(ThreadingHTTPServer):
    """It answers with `status`, or hangs while that is None."""

    request_queue_size = 128

    def __init__(self, status=204):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hook"
        self.retry_after = None
        self.status, self.posts, self.closing = status, [], threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def accepted(self):
        return [(headers, body) for _, headers, body, status in list(self.posts) if status == 204]

    def events(self, secret):
        """Those that it accepted, by id. A signature is good for five minutes."""
        verified = {headers["webhook-id"]: Webhook(secret).verify(body, headers) for headers, body in self.accepted()}
        assert all(str(event["id"]) == name.partition("-")[2] for name, event in verified.items())
        return sorted(verified.values(), key=lambda event: event["id"])
