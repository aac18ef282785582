"""`blackjack`, but it looks for housekeeping every second, so that the benchmark need not wait a minute for it."""

import sys

import django

from blackjack_api.cli import main

if __name__ == "__main__":
    django.setup()
    from tables.play.services import deadlines

    assert deadlines.TIDY_SECONDS
    deadlines.TIDY_SECONDS = 1
    sys.exit(main())
