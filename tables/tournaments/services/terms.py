"""A new tournament's terms: their defaults, their limits, and the checks that they fit together."""

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import datetime, timedelta, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from accounts.models import App
from blackjack_api.values import dates
from blackjack_api.values.errors import ServiceError, combined
from blackjack_api.values.events import TournamentFormat
from blackjack_api.values.money import format_money
from blackjack_api.values.scalars import parse_integer
from blackjack_api.values.times import to_datetime, to_milliseconds
from blackjack_api.values.tournaments import Repeat
from tables.engine.inheritance import ParentTable
from tables.engine.rules import TableRules

MAX_ENTRANTS = 10_000
MAX_HANDS = 1000
MAX_PRIZES = 100
MAX_SEATS = 25
MAX_TURN_SECONDS = 3600
MAX_CHIPS = 1_000_000_00
MAX_DAYS_AHEAD = 366
MAX_DAYS_FEE_HELD = 30  # by a player's tournament
_CLOCKS_MAY_DIFFER = timedelta(minutes=5)  # a start this far in the past counts as now

# These replace the rules of the copied table, where its game has them.
_ALWAYS = {"bet_seconds": None, "idle_rounds": None, "idle_seconds": None, "pause_seconds": 0, "drop_in": False}
_ALWAYS |= {"boxes": 1, "advice": False}
_IN_A_RACE = {"seats": 1, "turn_seconds": None, "penetration": 0.0}


def parse_prizes(value: object) -> list[int]:
    """Read percentages from a list, or from text such as "50, 30, 20" or "50% / 30% / 20%"."""
    if not isinstance(value, list):
        value = re.findall(r"[^\s,;/%\[\]]+", unicodedata.normalize("NFKC", str(value)))
    if not 0 < len(value) <= MAX_PRIZES:
        raise ValueError(f"Give 1 to {MAX_PRIZES} whole percentages, such as 50, 30, 20.")
    return [parse_integer(each.strip().removesuffix("%") if isinstance(each, str) else each, 0, 100) for each in value]


def parse_start(value: object, zone: tzinfo) -> datetime:
    return to_datetime(to_milliseconds(dates.parse_start(value, zone)))


def parse_end(value: object, zone: tzinfo) -> datetime:
    return to_datetime(to_milliseconds(dates.parse_end(value, zone)))


@dataclass(kw_only=True)
class Terms:
    """What the host of a tournament asks for. Amounts and chips are cents."""

    name: str
    format: TournamentFormat = "knockout"
    by_invite: bool = False
    like: str = ""
    entry_fee: int = 0
    added: int = 0
    prizes: list[int] = field(default_factory=lambda: [100])
    chips: int = 1000_00
    min_bet: int = 10_00
    max_bet: int = 500_00
    hands: int = 20
    seats: int = 7
    advance: int | None = None  # 2, or 1 at tables of under four seats
    turn_seconds: int = 20
    players: int | None = None
    starts_at: datetime | None = None
    ends_at: datetime | None = None
    repeat: Repeat | None = None
    tz: ZoneInfo | None = None

    def advancing(self) -> int:
        return 0 if self.format == "race" else self.advance or min(2, self.seats // 2)


def _amount_errors(terms: Terms, app: App | None) -> list[ServiceError]:
    errors = []
    if (total := sum(terms.prizes)) != 100:
        errors.append(ServiceError("prizes_not_whole", field="prizes", total=total))
    for name in ("chips", "min_bet", "max_bet"):
        if getattr(terms, name) > MAX_CHIPS:
            errors.append(ServiceError("amount_too_large", field=name, max=format_money(MAX_CHIPS)))
    if terms.chips < terms.min_bet:
        errors.append(ServiceError("chips_below_min", field="chips", min=format_money(terms.min_bet)))
    if app and app.currency == App.Currency.OWN:
        errors += [ServiceError("free_tournaments_only", field=n) for n in ("entry_fee", "added") if getattr(terms, n)]
    if app and app.whole_amounts:
        amounts = ("entry_fee", "added", "chips", "min_bet", "max_bet")
        errors += [ServiceError("amount_not_whole", field=name) for name in amounts if getattr(terms, name) % 100]
    return errors


def _time_errors(terms: Terms, now: datetime, max_days: int) -> list[ServiceError]:
    errors, start, end = [], terms.starts_at, terms.ends_at
    if terms.format == "race" and end is None:
        errors.append(ServiceError("race_needs_end", field="ends_at"))
    if terms.format == "knockout" and end:
        errors.append(ServiceError("knockout_has_no_end", field="ends_at"))
    if start and end and end <= start:
        errors.append(ServiceError("ends_before_start", field="ends_at"))
    for name, moment, earliest in (("starts_at", start, now - _CLOCKS_MAY_DIFFER), ("ends_at", end, now)):
        if moment and moment <= earliest:
            errors.append(ServiceError("time_has_passed", field=name))
        elif moment and moment > now + timedelta(days=max_days):
            errors.append(ServiceError("time_too_far", field=name, days=max_days))
    if terms.repeat and start is None:
        errors.append(ServiceError("repeat_needs_start", field="starts_at"))
    if terms.repeat and terms.players:
        errors.append(ServiceError("repeat_refuses_players", field="players"))
    return errors


def check_terms(terms: Terms, app: App | None, now: datetime, *, by_player: bool) -> None:
    max_days = MAX_DAYS_FEE_HELD if by_player and terms.entry_fee else MAX_DAYS_AHEAD
    errors = _amount_errors(terms, app) + _time_errors(terms, now, max_days)
    if terms.advancing() > terms.seats // 2:
        errors.append(ServiceError("advance_too_many", field="advance", max=terms.seats // 2))
    if errors:
        raise combined(errors)


def table_rules(terms: Terms, parent: ParentTable) -> TableRules:
    """Return the rules of the tournament's tables: the parent's game, with the tournament's seats, limits and clock."""
    if parent.variant.player_deals:
        raise ServiceError("tournament_needs_house", field="like", like=parent.id)
    own: dict[str, Any] = {"seats": terms.seats, "turn_seconds": terms.turn_seconds, "side_bets": {}, **_ALWAYS}
    own |= {"min_bet": format_money(terms.min_bet), "max_bet": format_money(terms.max_bet)}
    own |= _IN_A_RACE if terms.format == "race" else {}
    rules: TableRules = replace(parent.rules, **{name: own[name] for name in own.keys() & parent.variant.rule_fields})
    if conflicts := rules.conflicts():
        raise combined(ServiceError("rules_conflict", field=name, message=why) for name, why in conflicts.items())
    return rules
