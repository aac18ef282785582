import argparse
import signal
import sys

import django

from blackjack_api import environment
from blackjack_api.cli.failures import failure_as_one_line
from blackjack_api.cli.reseed import describe

_OTHER_KEY = (
    "blackjack: warning: {} is not the secret key of the restored data, so the service will not start. Set SECRET_KEY"
    " to that key, which is in {} if the backup had it. If it is lost, run `blackjack rekey`."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="what `blackjack backup` wrote; - for standard input")
    parser.add_argument("--force", action="store_true", help="replace the data that the database holds now")


def run(options: argparse.Namespace) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that temporary files are removed
    with failure_as_one_line("The restore failed"):
        django.setup()
        from django.core.management import call_command

        from blackjack_api.backups.restore import restore
        from blackjack_api.core.db.preflight import describe_database

        restored = restore(options.file, force=options.force)
    reseeded = describe(*restored.reseeded)
    print(f"Restored the backup of {restored.made_at} to {describe_database()}. {reseeded}", flush=True)
    if not restored.has_right_key:
        ours = "SECRET_KEY is set, and" if environment.text("SECRET_KEY") else "This node's key"
        print(_OTHER_KEY.format(ours, environment.key_file()), file=sys.stderr)
    with failure_as_one_line("The audit could not run", status=2):
        call_command("audit", verbosity=0)
