"""The `blackjack` command. Each subcommand imports only what it needs, so that the light ones start at once."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence

from blackjack_api.core.refusal import StartupError
from blackjack_api.core.scalars import parse_whole


def whole_number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        try:
            return parse_whole(text, low, high)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return parse


def _serve(options: argparse.Namespace) -> None:
    from blackjack_api.server.launch import serve

    serve(host=options.host, port=options.port, workers=options.workers, clock=options.clock)


def run_django_command(arguments: Sequence[str]) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "blackjack_api.settings")
    from django.core.management import execute_from_command_line

    try:
        execute_from_command_line(list(arguments))
    except StartupError as error:
        sys.exit(f"blackjack: {error}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="blackjack", description="Shared blackjack tables over HTTP.")
    commands = parser.add_subparsers(title="commands", dest="command", required=True, metavar="COMMAND")

    serve = commands.add_parser("serve", help="migrate the database and run the service")
    serve.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    serve.add_argument("--port", type=whole_number(0, 65535), default=8000, help="default: 8000; 0 takes a free one")
    serve.add_argument("--workers", type=whole_number(1, 256), default=1, help="processes; above 1 needs Postgres")
    serve.add_argument("--no-clock", dest="clock", action="store_false", help="leave deadlines to `blackjack clock`")
    serve.set_defaults(run=_serve)

    # These are listed for --help; `main` hands them to Django with their arguments.
    commands.add_parser("clock", help="run the deadline task alone")
    commands.add_parser("audit", help="prove the books; exits with 1 if anything is wrong")
    commands.add_parser("manage", help="run a Django command, such as changepassword")
    return parser


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "blackjack_api.settings")
    match sys.argv[1:]:
        case ["manage", *arguments]:
            run_django_command(["blackjack manage", *arguments])
        case ["clock" | "audit", *_]:
            run_django_command(sys.argv)
        case _:
            options = _parser().parse_args()
            try:
                options.run(options)
            except StartupError as error:
                sys.exit(f"blackjack: {error}")
            except KeyboardInterrupt:
                sys.exit(130)
