"""The `blackjack` command."""

import argparse
import atexit
import gc
import importlib
import os
import re
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from typing import NoReturn

from blackjack_api import environment
from blackjack_api.cli.failures import failure_as_one_line
from blackjack_api.values.errors import StartupError

# Each is a module here, with `run` and perhaps `add_arguments`. Only the one that is called is imported.
COMMANDS = {
    "serve": "migrate the database and run the service",
    "play": "play in this terminal, alone or at a server's table",
    "app": "add an app, which has users of its own",
    "bots": "seat basic-strategy players at a table",
    "odds": "work out the house edge and the strategy of any rules, also for a part-dealt shoe",
    "indices": "find the counts at which to depart from the chart, for any count and rules",
    "simulate": "play many rounds by a strategy and a count, and report the edge",
    "verify": "check a table's retired shoes against its history",
    "backup": "write the database and the secret key to one file, while play goes on",
    "restore": "put a backup in place, void its running rounds, replace its secret seeds, and audit",
    "reseed": "void running rounds and replace all secret seeds, after a restore by other means",
    "rekey": "make this node's secret key the database's, in place of the one that signed its sessions",
    "unlock": "let a locked-out member of staff back in: remove their second factors and any ban",
}
DJANGO_COMMANDS = {
    "clock": "run the clock alone: deadlines, webhooks, tracking and housekeeping",
    "audit": "check the ledger; exits with 1 if anything is wrong, and with 2 if it cannot run",
    "manage": "run a Django command, such as changepassword",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """Hide invites in the message, since argparse repeats any argument that it does not understand."""
        from blackjack_api.client.addresses import without_invite  # late, since most commands need no client

        words = " ".join(map(without_invite, message.split(" ")))  # one by one, so that the advice after it stays
        super().error(re.sub("[0-9a-fA-F]{32}", "...", words))  # also an invite that stands alone


class _PrintVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib.metadata import version  # late, since loading it takes as long as the rest of this module

        print(f"blackjack {version('blackjack-api')}")
        parser.exit()


def _env_file_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="blackjack", add_help=False, allow_abbrev=False)
    summary = "read settings from a file of NAME=value lines, which win over the environment"
    parser.add_argument("--env-file", metavar="FILE", action="append", default=[], help=summary)
    return parser


def _set_up_environment(env_files: Sequence[str]) -> None:
    for path in env_files:
        environment.load_env_file(path)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "blackjack_api.settings")
    for warning in environment.misspellings():
        print(f"blackjack: warning: {warning}", file=sys.stderr)


def run_django_command(command_line: Sequence[str], env_files: Sequence[str] = ()) -> None:
    options, arguments = _env_file_parser().parse_known_args(command_line[1:])
    # An audit's exit status 1 says that the ledger is wrong, so any other failure, even a bad setting, exits with 2.
    is_audit = arguments[:1] == ["audit"]
    try:
        with failure_as_one_line("The audit could not run", status=2) if is_audit else nullcontext():
            _set_up_environment([*env_files, *options.env_file])
            from django.core.management import execute_from_command_line

            execute_from_command_line([command_line[0], *arguments])
    except StartupError as error:
        sys.exit(f"blackjack: {error}")


def _run_own_command(arguments: list[str]) -> None:
    parser = _Parser(prog="blackjack", description="Shared blackjack tables over HTTP.", parents=[_env_file_parser()])
    parser.add_argument("--version", action=_PrintVersion, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name, summary in (COMMANDS | DJANGO_COMMANDS).items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if arguments[:1] == [name]:
            module = importlib.import_module(f"blackjack_api.cli.{name}")
            if hasattr(module, "add_arguments"):
                module.add_arguments(command)
            command.set_defaults(run=module.run)
    options = parser.parse_args(arguments or ["--help"])
    try:
        options.run(options)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader, such as `head`, has closed the pipe. Redirect to /dev/null, or the flush at exit would fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def main() -> None:
    # --env-file is taken out first, so that it may stand before or after any command, Django's included.
    options, arguments = _env_file_parser().parse_known_args()
    match arguments:
        case ["manage", *rest]:
            run_django_command(["blackjack manage", *rest], options.env_file)
        case [name, *_] if name in DJANGO_COMMANDS:
            run_django_command([sys.argv[0], *arguments], options.env_file)
        case _:
            if arguments[:1] in (["odds"], ["indices"], ["simulate"]):
                # These load much and leave little garbage, so looking for it often, or at the exit, is wasted time.
                gc.set_threshold(100_000)
                atexit.register(gc.freeze)
            try:
                _set_up_environment(options.env_file)
                _run_own_command(arguments)
            except StartupError as error:
                sys.exit(f"blackjack: {error}")
