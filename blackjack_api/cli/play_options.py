"""The flags of `blackjack play`, and which of them go together."""

import argparse
import re

from blackjack_api.cli.arguments import add_rule_flags, errors_by_flag, given_rules, parsed_by
from blackjack_api.cli.destination import is_own, link_among, tournament_among
from blackjack_api.values.errors import StartupError
from blackjack_api.values.ids import ME
from blackjack_api.values.money import format_money, parse_money
from blackjack_api.values.scalars import flag_for
from tables.engine.inheritance import OWN_RULES
from tables.engine.management import opening_rules
from tables.engine.variants import VARIANTS, every_rule

_RULES = every_rule()


class _OpenChoices(list[str]):
    """Choices that the help lists, but that let any other value pass, since a server may have further games."""

    def __contains__(self, value: object) -> bool:
        return True


def _names(typed: str) -> list[str]:
    if not (names := [name.strip() for name in typed.split(",") if name.strip()]):
        raise argparse.ArgumentTypeError("Give names with commas between them.")
    return names


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [URL] [--table TABLE | --private NAME | --players A,B | --tournament ID] [options]"
    url_help = "the server, or a table's or tournament's link in quotes (default: a private game on this computer)"
    parser.add_argument("url", nargs="?", metavar="URL", help=url_help)
    where = parser.add_mutually_exclusive_group()
    table_help = f"the table's id, or {ME} to play alone (default: classic; in a private game, relaxed)"
    where.add_argument("--table", help=table_help)
    where.add_argument("--private", metavar="NAME", help="open a table for friends, or return to yours of this name")
    where.add_argument("--players", type=_names, metavar="A,B", help="take turns at this keyboard, for practice chips")
    where.add_argument("--tournament", metavar="ID", help="enter a tournament or return to it, by its id or its link")
    where.add_argument("--tournaments", action="store_true", help="list the tournaments that are open or running")
    add = parser.add_argument
    amount = parsed_by(lambda text: format_money(parse_money(text)))
    add("--buy-in", type=amount, metavar="AMOUNT", help="the stake to bring; with --players, each one's")
    add("--like", metavar="TABLE", help=f"with --private or at {ME}: the listed table whose game to play")
    add("--name", help="the name that others see from now on, in any script; an empty one is your username")
    add("--queue", action="store_true", help="wait for a seat at a full table, and do not go to a copy of it")
    add("--variant", type=str.lower, choices=_OpenChoices(VARIANTS), help="open a practice table of this game")
    add("--dealer", action="store_true", help="take the dealer's seat, in a game where a player deals")
    add("--dealer-name", metavar="NAME", help="with --players: who deals, from a stake like the others'")
    note = "Without --table or --private, any of these opens a practice table. Its clocks are slow unless named."
    add_rule_flags(parser, _RULES.values(), note)


def _check_destination(options: argparse.Namespace) -> None:
    """Split a link into `options.url`, `options.table` and `options.invite`, and check the flags against them."""
    options.invite = None
    if is_own(options.url) and not options.table:
        options.url, options.table = None, ME
    elif link := link_among(options.url, options.table):
        options.url, options.table, options.invite = link.server, link.table, link.invite
    if options.table and (options.players or options.private is not None):
        raise StartupError("--private and --players open a table. Give them only the server's address.")
    if options.like is not None and options.private is None and not is_own(options.table):
        raise StartupError(f"--like goes with --private, or with --table {ME}.")
    if is_own(options.table) and (options.buy_in or options.dealer):
        raise StartupError(f"--buy-in and --dealer are not for {ME}, where your bankroll plays against the house.")


def _check_private(options: argparse.Namespace) -> None:
    if not options.url:
        raise StartupError('Friends need a server that they can reach: blackjack play URL --private "A name".')
    if foreign := [name for name in options.rules if name not in OWN_RULES] + ["variant"] * bool(options.variant):
        allowed = ", ".join(map(flag_for, OWN_RULES))
        raise StartupError(
            f"{flag_for(foreign[0])} is not for a private table, which has the game of --like. It takes: {allowed}."
        )


def _check_tournament(options: argparse.Namespace) -> None:
    for_tables = ("table", "private", "players", "buy_in", "like", "queue", "variant", "dealer")
    if given := [name for name in for_tables if getattr(options, name) not in (None, False)] + list(options.rules):
        raise StartupError(f"{flag_for(given[0])} is not for a tournament, which sets its own tables and rules.")
    if options.tournament:
        options.url = options.tournament.server


def check_options(options: argparse.Namespace) -> None:
    """Check the flags before a server is started or anyone registers, and put the rules in `options.rules`."""
    options.rules = given_rules(options, _RULES.values())
    for name, value in options.rules.items():
        if _RULES[name].kind == "boolean" and not options.url and re.search(r"[.:]|localhost", value):
            options.url, options.rules[name] = value, "yes"  # `--insurance URL` took the address for its value
    if options.dealer_name and not options.players:
        raise StartupError("--dealer-name goes with --players. To deal at a shared table, use --dealer.")
    options.tournament = tournament_among(options.url, options.tournament)
    if options.tournament or options.tournaments:
        _check_tournament(options)
        return
    _check_destination(options)
    if options.private is not None:
        _check_private(options)
    elif not options.table and (variant := VARIANTS.get(options.variant or "blackjack")):  # else the server checks
        if foreign := options.rules.keys() - variant.rule_fields:
            raise StartupError(f"{flag_for(min(foreign))} is no rule of {variant.name}.")
        with errors_by_flag():
            opening_rules(variant, options.rules, options.players or ())
