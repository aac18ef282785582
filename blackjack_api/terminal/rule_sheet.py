"""A table's rules for the player: all of them on request, and what a newcomer must know at once."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from blackjack_api.terminal import game
from blackjack_api.terminal.bets import short_name
from blackjack_api.terminal.screen import Screen
from blackjack_api.values.money import cents_of, format_money
from blackjack_api.values.views import TableView
from tables.engine.narration import in_words, side_bet_title
from tables.engine.side_bets.catalog import SIDE_BETS
from tables.engine.variants import every_rule


def _examples(view: TableView) -> Iterator[tuple[str, str]]:
    """What only some tables take, each with what it means."""
    least = view.rules["min_bet"].removesuffix(".00")
    if (boxes := view.rules.get("boxes", 1)) > 1:
        yield f"{least} x2", f"bets {least} on each of two boxes; you may play up to {boxes}"
    if offered := list(view.rules.get("side_bets", ())):
        side = format_money(min(cents_of(view.rules[rule]) for rule in ("min_bet", "max_side_bet"))).removesuffix(".00")
        names = [short_name(name, offered) for name in offered]
        yield f"{least} {names[0]} {side}", f"adds a side bet; choose from {', '.join(names)}"
    if view.rules.get("for_less"):
        yield f"d {least}", f"doubles for only {least}; insurance takes an amount too"


def welcome(view: TableView) -> Iterator[str]:
    if traits := " ".join(game.traits(view)):
        yield traits
    for typed, meaning in _examples(view):
        yield f"Typing {typed} {meaning}."


def keys(view: TableView) -> Iterator[str]:
    """Lines for the help."""
    for typed, meaning in _examples(view):
        yield f"  {typed:<9}  {meaning}"


def _value(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else "none" if value is None else str(value)


def _by_group(rules: Mapping[str, Any]) -> Iterator[str]:
    known, groups = every_rule(), defaultdict(list)
    for name, value in rules.items():
        if name not in ("side_bets", "max_side_bet"):
            groups[known[name].group if name in known else "Other"].append(f"{in_words(name)} {_value(value)}")
    for group, settings in groups.items():
        yield f"{group}: {', '.join(settings)}."


def _pays(lines: Mapping[str, str]) -> str:
    return ", ".join(f"{in_words(line)} {pays}" for line, pays in lines.items())


def show(screen: Screen, view: TableView) -> None:
    screen.say(f"The rules of this table ({view.variant})", "bold")
    for line in (*game.traits(view), *_by_group(view.rules)):
        screen.say_indented(line)
    if bonuses := game.bonuses(view):
        screen.say("Bonuses, for a 21 that was not doubled", "bold")
        screen.say_indented(f"{_pays(bonuses)}.")
    if offered := view.rules.get("side_bets"):
        screen.say(f"Side bets, each up to {view.rules['max_side_bet']} and no more than your main bet", "bold")
        for name, lines in offered.items():
            about = f" {SIDE_BETS[name].about}" if name in SIDE_BETS else ""
            pays = _pays({line: f"{to_one}:1" for line, to_one in lines.items()})
            screen.say_indented(f"{side_bet_title(name)} (type {short_name(name, offered)}).{about}")
            screen.say_indented(f"  {pays}")
    if pending := view.pending_rules:
        changes = {name: value for name, value in pending.items() if view.rules.get(name) != value}
        screen.say(f"These change from the next round: {', '.join(map(in_words, changes))}.", "yellow")
