import argparse
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from blackjack_api.cli.arguments import integer_argument, server_errors_as_one_line
from blackjack_api.cli.destination import BAD_INVITE, link_among
from blackjack_api.cli.shoe_verifier import commitment_faults, restore_note, seed_note, shoe_faults
from blackjack_api.client import ApiError, Client, RemoteTable, TableLink, find_link
from blackjack_api.terminal.storage import read_secret, token_file
from blackjack_api.values.errors import StartupError
from blackjack_api.values.scalars import printable

_shoe_number = integer_argument(1, 2**31)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s (URL TABLE | LINK) [SHOE] [--commitment HASH] [--token-file FILE]"
    parser.add_argument("url", help="the server, such as http://127.0.0.1:8000, or a table's link in quotes")
    # With nargs="?", a table that comes after a flag would not be read.
    parser.add_argument("table", help="the table's id, or @me; a link needs none").required = False
    parser.add_argument("shoe", nargs="?", type=_shoe_number, help="its number (default: all retired ones)")
    parser.add_argument("--commitment", help="the shoe's commitment as you noted it before play")
    token_help = "holds your token, for @me or a private table (default: the one that `blackjack play` saved)"
    parser.add_argument("--token-file", type=Path, metavar="FILE", help=token_help)


def _target(options: argparse.Namespace) -> TableLink:
    if find_link(options.url) and not options.shoe and (options.table or "").isdecimal():
        try:
            options.table, options.shoe = None, _shoe_number(options.table)
        except argparse.ArgumentTypeError as error:
            raise StartupError(f"shoe: {error}") from None
    if link := link_among(options.url, options.table):
        return link
    if options.table is None:
        raise StartupError("Give the table's id after the server, or a table's link.")
    return TableLink(options.url, options.table)


def _gain_access(table: RemoteTable, given_file: Path | None) -> None:
    """Find a token that can read the table. The saved one is sent only if needed, and only to its own server."""
    client = table.client
    if given_file:
        client.token = read_secret(given_file)
        if not client.token:
            raise StartupError(f"Cannot read a token from {given_file}.")
    while True:
        try:
            table.view()
            return
        except ApiError as error:
            if error.code not in ("not_found", "not_authenticated"):
                raise
            if not client.token and (saved := read_secret(token_file(client.url))):
                client.token = saved
            elif error.code == "not_authenticated":
                advice = "Play there with `blackjack play` first, or give --token-file."
                raise StartupError(f"That takes a token which {client.url} accepts. {advice}") from None
            else:
                unknown = f"There is no table {table.id}. A private one takes its invite link, or a member's token."
                raise StartupError(BAD_INVITE if table.invite else printable(unknown)) from None


def _rounds_by_shoe(table: RemoteTable, oldest: int) -> dict[int, list[dict[str, Any]]]:
    found = defaultdict(list)
    for record in table.all("rounds"):
        numbers = {card["shoe"] for card in record["cards"] if card["shoe"]}
        if numbers and max(numbers) < oldest:
            break
        for number in numbers:
            found[number].append(record)
    return {number: records[::-1] for number, records in found.items()}


def run(options: argparse.Namespace) -> None:
    target = _target(options)
    if options.commitment and not options.shoe:
        raise StartupError("A commitment belongs to one shoe. Give its number too.")
    with server_errors_as_one_line(), Client(target.server, patience=0) as client:
        table = client.table(target.table, target.invite)
        _gain_access(table, options.token_file)
        listed = [table.read(f"shoes/{options.shoe}")] if options.shoe else list(table.all("shoes"))[::-1]
        if not (shoes := [shoe for shoe in listed if shoe["server_seed"]]):
            which = f"Shoe {options.shoe} is not" if options.shoe else "No shoe of this table is"
            raise StartupError(f"{which} retired yet, so there is no seed to check.")
        client.patience = 90
        rounds = _rounds_by_shoe(table, shoes[0]["number"])
    all_passed = True
    for shoe in shoes:
        faults = shoe_faults(shoe, rounds.get(shoe["number"], []))
        if options.commitment:
            faults += commitment_faults(shoe, options.commitment)
        verdict = f"FAILED: {'; '.join(faults)}" if faults else f"verified, {len(shoe['dealt'])} cards"
        sentences = f"Shoe {shoe['number']}: {verdict}.", seed_note(shoe), restore_note(shoe)
        print(printable(" ".join(filter(None, sentences))))
        all_passed = all_passed and not faults
    sys.exit(0 if all_passed else 1)
