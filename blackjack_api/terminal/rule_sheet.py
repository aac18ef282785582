"""Text about a table's rules: all of them on request, and what a newcomer must know at once."""

from collections.abc import Iterable, Iterator

from blackjack_api.terminal.bets import short_name
from blackjack_api.terminal.catalog import Catalog
from blackjack_api.terminal.screen import Screen
from blackjack_api.values.money import cents_of, format_money
from blackjack_api.values.views import TableView


def examples(view: TableView, catalog: Catalog) -> Iterator[tuple[str, str]]:
    """Yield examples of the input that only some tables take, each with its meaning."""
    least = view.rules["min_bet"].removesuffix(".00")
    if (boxes := view.rules.get("boxes", 1)) > 1:
        yield f"{least} x2", f"bets {least} on each of two boxes; you may play up to {boxes}"
    if offered := catalog.offered_side_bets(view):
        side = format_money(min(cents_of(view.rules[rule]) for rule in ("min_bet", "max_side_bet"))).removesuffix(".00")
        names = [short_name(name, offered) for name in offered]
        yield f"{least} {names[0]} {side}", f"adds a side bet; choose from {', '.join(names)}"
    if view.rules.get("for_less"):
        yield f"d {least}", f"doubles for only {least}; insurance takes an amount too"


def _value(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else "none" if value is None else str(value)


def _listed(items: Iterable[str]) -> str:
    return ", ".join(items).replace("_", " ") + "."


def show(screen: Screen, view: TableView, catalog: Catalog) -> None:
    game = catalog.games[view.variant]
    screen.say(f"The rules of this table ({game.title})", "bold")
    for note in game.notes:
        screen.say_indented(note)
    rules = {name: value for name, value in view.rules.items() if name not in ("side_bets", "max_side_bet")}
    for heading, is_default in (("Set for this table", False), ("As usual in this game", True)):
        if names := [name for name in rules if (rules[name] == game.rules.get(name)) == is_default]:
            screen.say_indented(f"{heading}: " + _listed(f"{name} {_value(rules[name])}" for name in names))
    if game.bonuses:
        screen.say("Bonuses", "bold")
        screen.say_indented(_listed(f"{bonus.title} {bonus.pays}" for bonus in game.bonuses))
    if offered := catalog.offered_side_bets(view):
        screen.say(f"Side bets, each up to {view.rules['max_side_bet']} and no more than your main bet", "bold")
        for name, title in offered.items():
            lines = view.rules["side_bets"][name].items()
            screen.say_indented(f"{title} (type {short_name(name, offered)}). {catalog.side_bets[name].description}")
            screen.say_indented("  " + _listed(f"{catalog.line_titles[name, line]} {pays}:1" for line, pays in lines))
    if pending := view.pending_rules:
        changed = (name for name, value in pending.items() if view.rules.get(name) != value)
        screen.say(f"These change from the next round: {_listed(changed)}", "yellow")
