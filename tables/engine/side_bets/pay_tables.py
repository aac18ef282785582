"""Parses the rule `side_bets`. It is stored with every line filled in, so that it says all that the table pays."""

import re
from collections.abc import Collection

import msgspec

from blackjack_api.values import scalars
from tables.engine.side_bets.catalog import SIDE_BETS

MAX_PAYOUT_MULTIPLE = 10_000
PayTables = dict[str, dict[str, int]]

_FORMS = 'Give an object such as {"buster": {"eight": 200}}, or as text: perfect_pairs, buster.eight=200.'


def parse_name(name: object, known: Collection[str], what: str = "side bet") -> str:
    word = re.sub(r"[\s-]+", "_", str(name).strip().lower())
    if word not in known:
        raise ValueError(f"There is no {what} {scalars.quote(str(name))}. Choose from: {', '.join(known)}.")
    return word


def _changes_in(text: str) -> list[tuple[object, object]]:
    if text.lstrip().startswith(("{", "[")):
        try:
            return _changes_of(msgspec.json.decode(text))
        except (msgspec.DecodeError, RecursionError):
            raise ValueError(_FORMS) from None
    changes: list[tuple[object, object]] = []
    for item in filter(str.strip, [] if text.strip().lower() == "none" else re.split("[,;\n]", text)):
        name, is_changed, change = item.partition(".")
        line, _, pays = change.partition("=")
        changes.append((name, {line: pays} if is_changed else {}))
    return changes


def _changes_of(value: object) -> list[tuple[object, object]]:
    match value:
        case str():
            return _changes_in(value)
        case list():
            return [(name, {}) for name in value]
        case dict():
            return list(value.items())
    raise ValueError(_FORMS)


def parse_pay_tables(value: object) -> PayTables:
    tables: PayTables = {}
    for given, changes in _changes_of(value):
        name = parse_name(given, SIDE_BETS)
        table = tables.setdefault(name, dict(SIDE_BETS[name].pays))
        if not isinstance(changes, dict):
            raise ValueError(f"{name} takes the changes to its pay table, or {{}} for none. {_FORMS}")
        for given_line, pays in changes.items():
            line = parse_name(given_line, table, f"{name} line")
            try:
                table[line] = scalars.parse_integer(pays, 1, MAX_PAYOUT_MULTIPLE)
            except ValueError as error:
                raise ValueError(f"{name}.{line}: {error}") from None
    return {name: tables[name] for name in SIDE_BETS if name in tables}


def as_text(tables: PayTables) -> str:
    """Return the shortest text that parses to these pay tables."""
    items = []
    for name, bet in SIDE_BETS.items():
        if table := tables.get(name):
            changes = [f"{name}.{line}={table[line]}" for line, default in bet.pays.items() if table[line] != default]
            items += changes or [name]
    return ", ".join(items)
