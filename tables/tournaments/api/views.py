"""Tournaments as one caller sees them."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from msgspec import UNSET

from blackjack_api.core.api.endpoints import RequestContext
from blackjack_api.values.money import format_money, format_optional
from blackjack_api.values.times import format_datetime
from blackjack_api.values.tournaments import TournamentView, YourEntry
from tables.models import Entrant
from tables.tournaments.api.access import is_host, is_operator
from tables.tournaments.services.entries import capacity, takes_entries, would_pay_self
from tables.tournaments.services.standings import rank_of


def _time(moment: datetime | None) -> str | None:
    return format_datetime(moment) if moment else None


def _your_entry(tournament: Any, entry: Any) -> YourEntry:
    rank = rank_of(entry) if tournament.status in ("running", "finished") else None
    prize = format_optional(entry.prize)
    return YourEntry(entry.table_id, format_money(entry.chips), rank, prize, entry.status, entry.stage)


def _may(context: RequestContext, tournament: Any, *, has_entered: bool) -> list[str]:
    is_open, hosts = tournament.status == "open", is_host(context, tournament)
    operates = is_operator(context.credential, tournament.app_id)
    has_room = takes_entries(tournament) and tournament.entrants < capacity(tournament)
    is_eligible = context.user and context.tenant == tournament.app_id and not would_pay_self(tournament, context.user)
    allowed = {
        "enter": is_eligible and has_room and not has_entered,
        "withdraw": is_open and has_entered,
        "start": is_open and (hosts or operates),
        "cancel": (hosts or operates) if is_open else operates and not (tournament.ended_at or has_entered),
    }
    return [name for name, is_allowed in allowed.items() if is_allowed]


def _view(context: RequestContext, tournament: Any, entry: Entrant | None) -> TournamentView:
    rules, is_knockout = tournament.rules, tournament.format == "knockout"
    made_it = (
        tournament.host_id == context.viewer if context.user else is_operator(context.credential, tournament.app_id)
    )
    return TournamentView(
        id=tournament.pk,
        name=tournament.name,
        format=tournament.format,
        status=tournament.status,
        private=bool(tournament.invite),
        like=tournament.like,
        variant=tournament.variant,
        rules=rules,
        entry_fee=format_money(tournament.entry_fee),
        added=format_money(tournament.added),
        pool=format_money(tournament.pool),
        prizes=tournament.prizes,
        chips=format_money(tournament.chips),
        min_bet=rules["min_bet"],
        max_bet=rules["max_bet"],
        hands=tournament.hands,
        seats=rules["seats"] if is_knockout else None,
        advance=tournament.advance or None,
        turn_seconds=rules["turn_seconds"],
        players=tournament.players,
        starts_at=_time(tournament.starts_at),
        ends_at=_time(tournament.ends_at),
        repeat=tournament.repeat,
        tz=tournament.tz,
        stage=tournament.stage,
        final=tournament.stage_tables == 1,
        entrants=tournament.entrants,
        created_at=format_datetime(tournament.created_at),
        started_at=_time(tournament.started_at),
        ended_at=_time(tournament.ended_at),
        may=_may(context, tournament, has_entered=entry is not None),
        you=_your_entry(tournament, entry) if entry else None,
        invite=tournament.invite if tournament.invite and made_it else UNSET,
    )


def tournament_views(context: RequestContext, tournaments: Sequence[Any]) -> Iterator[TournamentView]:
    own = Entrant.objects.filter(tournament__in=tournaments, player=context.viewer) if context.user else ()
    entries = {entry.tournament_id: entry for entry in own}
    return (_view(context, tournament, entries.get(tournament.pk)) for tournament in tournaments)


def tournament_view(context: RequestContext, tournament: Any) -> TournamentView:
    return next(tournament_views(context, [tournament]))
