"""Parses a typed bet: an amount, then any boxes and side bets, as in `10 x2 pairs 5`."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from blackjack_api.values.money import cents_of, format_money, parse_money
from blackjack_api.values.scalars import parse_integer, quote

Rules = Mapping[str, Any]
Titles = Mapping[str, str]  # of the side bets that a table offers, by name

_BOXES = re.compile(r"(?<![a-z])[x\u00d7*] ?(\d\S*)(?: box(?:es)?\b)?|(?:\bon )?(\S+) box(?:es)?\b(?! [\d.]+(?!\S))")
# A comma between two digits stays, to be refused as part of an amount.
_DIVIDERS = re.compile(r"[=:;_]|,(?!\d)|(?<!\d),|(?<=[a-z])-(?=[a-z])|(?<!\S)(?:\+|and|with)(?!\S)")
_AMOUNT = re.compile(r"[^a-z+]*\d[^a-z+]*")


class TypedBet(NamedTuple):
    amount: str
    boxes: int = 1
    side: Mapping[str, str] = {}

    @property
    def total(self) -> int:
        return self.boxes * sum(map(cents_of, (self.amount, *self.side.values())))

    def fits(self, rules: Rules, funds: int) -> bool:
        """Whether the table still offers its boxes and side bets, and the funds cover it all."""
        offered, most = rules.get("side_bets", ()), cents_of(rules.get("max_side_bet", "0"))
        is_offered = all(name in offered and cents_of(amount) <= most for name, amount in self.side.items())
        return is_offered and self.boxes <= rules.get("boxes", 1) and self.total <= funds


def _matches(typed: str, offered: Titles) -> list[str]:
    """Return the side bets that a text could mean: by name or title, or by the start of any word in them."""
    spellings = {name: (name.replace("_", " "), title.lower()) for name, title in offered.items()}
    exact = [name for name in offered if typed in spellings[name]]
    return exact or [name for name in offered if any(f" {typed}" in f" {each}" for each in spellings[name])]


def short_name(name: str, offered: Titles) -> str:
    """Return one word that a player can type for a side bet."""
    words = (offered[name].lower().split()[-1], name)
    return next((word for word in words if _matches(word, offered) == [name]), name)


def _side_bet(typed: str, offered: Titles) -> str:
    if len(found := _matches(typed, offered)) == 1:
        return found[0]
    if not offered:
        raise ValueError("This table has no side bets. Type just an amount, such as 10.")
    choices = ", ".join(short_name(name, offered) for name in found or offered)
    problem = f"{quote(typed)} could be several side bets" if found else f"There is no side bet {quote(typed)} here"
    raise ValueError(f"{problem}. Choose from: {choices}.")


def _read_side_bets(words: list[str], offered: Titles) -> dict[str, str]:
    """Parse side bets into amounts by name. Each is a name and an amount, or an amount, `on` and a name."""
    side: dict[str, str] = {}
    while words:
        amounts = [place for place, word in enumerate(words) if _AMOUNT.fullmatch(word)] + [len(words)]
        if amounts[0] == 0:
            if words[1:2] != ["on"] or amounts[1] == 2:
                raise ValueError(f"What is {quote(words[0])} for? Boxes go as in 10 x2, and a side bet's name first.")
            name, amount, words = _side_bet(" ".join(words[2 : amounts[1]]), offered), words[0], words[amounts[1] :]
        else:
            name = _side_bet(" ".join(words[: amounts[0]]), offered)
            if amounts[0] == len(words):
                raise ValueError(f"Put an amount after {offered[name]}, as in 10 {short_name(name, offered)} 5.")
            amount, words = words[amounts[0]], words[amounts[0] + 1 :]
        if name in side:
            raise ValueError(f"{offered[name]} is there twice.")
        side[name] = format_money(parse_money(amount))
    return side


def _read_boxes(counts: list[str], most: int) -> int:
    if len(counts) > 1:
        raise ValueError("Give the number of boxes once, as in 10 x2.")
    try:
        return parse_integer(counts[0], 1, most) if counts else 1
    except ValueError:
        limit = f"1 to {most} boxes. The amount comes first, as in 10 x2" if most > 1 else "only one box"
        raise ValueError(f"At this table you can play {limit}.") from None


def read_bet(typed: str, rules: Rules, offered: Titles, max_bet: str) -> TypedBet:
    """Parse a bet in lower case. `max` alone is `max_bet`; with boxes or side bets, the server works it out."""
    typed = " ".join(_DIVIDERS.sub(" ", typed).split())
    counts = ["".join(groups) for groups in _BOXES.findall(typed)]
    first, *rest = _BOXES.sub(" ", typed).split() or [""]
    if {"box", "boxes"} & set(rest):
        raise ValueError("Give the number of boxes as in 10 x2.")
    if (not first and counts) or (first != "max" and first[:1].isalpha() and _matches(first, offered)):
        raise ValueError("Start with the amount of your main bet, such as 10.")
    amount = first if first == "max" else format_money(parse_money(first))
    bet = TypedBet(amount, _read_boxes(counts, rules.get("boxes", 1)), _read_side_bets(rest, offered))
    return TypedBet(max_bet) if bet == TypedBet("max") else bet
