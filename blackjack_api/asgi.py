"""`application` is the whole service, for any ASGI server."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import django
from django.apps import apps

from blackjack_api import environment
from blackjack_api.values.errors import STARTUP_FAILURE, StartupError

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "blackjack_api.settings")
_is_entry_point = not apps.ready  # otherwise a program that has set Django up imports this, and may never serve it
try:
    django.setup()
    from blackjack_api.server.application import Application, prepare_once  # needs the apps loaded

    if _is_entry_point and not environment.supervisor():  # `blackjack serve` does this for its workers
        for warning in environment.misspellings():
            print(f"blackjack: warning: {warning}", file=sys.stderr)
        # Now, since a server without lifespan events would learn of a fault only from its first request.
        with ThreadPoolExecutor(1) as thread:  # Django allows no query on the event loop, which may be running here
            thread.submit(prepare_once).result()
except StartupError as error:
    print(f"blackjack: {error}", file=sys.stderr)
    sys.exit(STARTUP_FAILURE)

application = Application()
