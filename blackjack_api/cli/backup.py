import argparse
import signal
import sys

import django
from django.conf import settings

from blackjack_api.cli.failures import failure_as_one_line
from blackjack_api.values.scalars import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="where to write it, such as blackjack.zip; - for standard output")


def run(options: argparse.Namespace) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that temporary files are removed
    with failure_as_one_line("No backup was made"):
        django.setup()
        from blackjack_api.backups.backup import back_up
        from blackjack_api.core.db.preflight import describe_database
        from blackjack_api.core.db.secret_key import is_database_key
        from blackjack_api.core.last_backup import record_backup

        back_up(options.file)
        if has_key := is_database_key(settings.SECRET_KEY):
            record_backup()
    done = printable(f"Backed up {describe_database()} to {'standard output' if options.file == '-' else options.file}")
    if not has_key:  # the data are worth saving even so
        sys.exit(f"blackjack: {done}, but without its secret key. Give this command the service's SECRET_KEY.")
    if options.file == "-":
        print(f"{done}.", file=sys.stderr)
    else:
        print(f"{done}. It holds the secret key and unplayed cards: keep it private.")
