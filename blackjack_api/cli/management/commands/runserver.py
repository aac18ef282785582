import os
import sys
from typing import Any

from django.contrib.staticfiles.management.commands import runserver
from django.utils import autoreload

from blackjack_api.cli.serve import serve
from blackjack_api.values.errors import StartupError


class Command(runserver.Command):
    """Replaces Django's `runserver`, which would serve over WSGI, with no clock, heartbeat or streams."""

    help = "Run the whole service as `blackjack serve` does, and restart it when the code changes."
    addr: str
    port: str

    def inner_run(self, *args: Any, **options: Any) -> None:
        autoreload.raise_last_exception()
        if not options["skip_checks"]:
            self.check()
        # The reloader runs this in a thread, where an exception or `sys.exit` would leave the process running.
        try:
            serve(self.addr, int(self.port))
        except StartupError as error:
            print(f"blackjack: {error}", file=sys.stderr, flush=True)
            os._exit(1)
        except KeyboardInterrupt:
            return
