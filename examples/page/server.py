"""A site on another origin whose visitors play blackjack together. The app's key stays here; the page gets a token.

APP_KEY=bjk_… python examples/page/server.py http://127.0.0.1:8000 8080
"""

import json
import os
import secrets
import sys
from functools import partial
from hashlib import sha256
from http.cookies import SimpleCookie
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx

API = f"{sys.argv[1].rstrip('/')}/api/v1"
app = httpx.Client(base_url=API, headers={"Authorization": f"Bearer {os.environ['APP_KEY']}"})


def call(method, path, **body):
    response = app.request(method, path, json=body or None)
    if response.is_error:
        raise RuntimeError(response.json()["detail"])
    return response.json()


class Site(SimpleHTTPRequestHandler):
    def do_POST(self):
        """Mint a token. A real site takes the user from its own sign-in; here a cookie stands in for that."""
        cookie = SimpleCookie(self.headers.get("Cookie", "")).get("visitor")
        visitor = cookie.value if cookie else secrets.token_hex(16)
        token = call("POST", f"/app/players/{sha256(visitor.encode()).hexdigest()}/tokens")["token"]
        self.send_response(200)
        self.send_header("Set-Cookie", f"visitor={visitor}; HttpOnly; SameSite=Strict")
        self.end_headers()
        self.wfile.write(json.dumps({"api": API, "table": table, "token": token}).encode())


site = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[2])), partial(Site, directory=Path(__file__).parent / "public"))
origin = f"http://127.0.0.1:{site.server_port}"
call("PATCH", "/app", origins=sorted({*call("GET", "/app")["origins"], origin}))
table = call("PUT", "/app/tables/example-page", name="Our table", rules={"drop_in": True, "bet_seconds": 3})["id"]
print(f"Open {origin}", flush=True)
site.serve_forever()
