"""Reports any failure as one line and an exit status, for the commands that scripts and timers run."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from blackjack_api.values.errors import StartupError
from blackjack_api.values.scalars import printable


@contextmanager
def failure_as_one_line(what: str, status: int = 1) -> Iterator[None]:
    logging.getLogger("psycopg").setLevel(logging.ERROR)  # it would log a lost connection too
    try:
        yield
    except Exception as error:
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        line = reason if isinstance(error, StartupError) else f"{what}: {reason}"
        print(printable(f"blackjack: {line}"), file=sys.stderr)
        sys.exit(status)
