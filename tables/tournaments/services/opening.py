"""Opening a tournament. Any player may open a private one, so they are capped."""

import secrets
from datetime import datetime, timedelta

import msgspec
from django.utils.text import slugify

from accounts.integrations.services.users import lock_app
from accounts.models import Player
from blackjack_api.core.db.transactions import lock_player, write_transaction
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.money import format_money
from tables.lobby.services.private import new_invite
from tables.models import UNSETTLED, Tournament
from tables.play.store.parent_tables import default_parent, named_parent
from tables.tournaments.services.records import current_time
from tables.tournaments.services.terms import Terms, check_terms, table_rules

# How many may be unfinished, and how many may be opened in a day. Finished ones are kept, so they too need a cap.
PLAYER_LIMITS = 10, 30
OPERATOR_LIMITS = 100, 1000  # for each member of staff, and for each app
MINTS = "accounts.adjust_bankroll"


def new_id(name: str) -> str:
    stem = "-".join(filter(None, slugify(name)[:24].split("-"))).strip("_")
    return f"{stem or 'tournament'}-{secrets.token_hex(8)}"


def may_add_money(host: Player) -> bool:
    return host.is_staff and host.has_perm(MINTS)


def _require_room(host: Player | None, app_id: int | None, now: datetime, *, by_player: bool) -> None:
    most_unfinished, most_a_day = PLAYER_LIMITS if by_player else OPERATOR_LIMITS
    own = Tournament.objects.filter(app=app_id, host=host)
    if own.filter(UNSETTLED, ended_at=None).count() >= most_unfinished:
        raise ServiceError("tournament_limit", max=most_unfinished)
    if own.filter(created_at__gt=now - timedelta(days=1)).count() >= most_a_day:
        raise ServiceError("tournaments_per_day", max=most_a_day)


def open_tournament(terms: Terms, host: Player | None, app_id: int | None, *, by_player: bool = False) -> Tournament:
    """Check the terms and store the tournament. `host` is None when an app opens it."""
    if terms.added and host and not may_add_money(host):
        raise ServiceError("needs_permission", permission=MINTS, hint="What the house adds is new money.")
    with write_transaction():
        # Either lock keeps two requests at once from both passing the cap. The app's also keeps its currency as it is.
        app, now = lock_app(app_id) if app_id else None, current_time()
        if host:
            lock_player(host.pk)
        check_terms(terms, app, now, by_player=by_player)
        _require_room(host, app_id, now, by_player=by_player)
        return store_tournament(terms, host, app_id, now, by_player=by_player)


def store_tournament(
    terms: Terms, host: Player | None, app_id: int | None, now: datetime, *, by_player: bool = False
) -> Tournament:
    player = host.pk if host else None
    parent = named_parent(terms.like, app_id, player) if terms.like else default_parent(app_id, player=player)
    # The id stays in the ledger for ever, so a player's takes nothing from the name, which may be their own.
    tournament = Tournament(pk=new_id("private" if by_player else terms.name), app_id=app_id, created_at=now)
    tournament.host, tournament.by_player, tournament.invite = host, by_player, new_invite() if terms.by_invite else ""
    tournament.variant = parent.variant.name
    tournament.like = None if parent.group else parent.id  # a group's table is hidden from other players
    tournament.rules, tournament.advance = msgspec.to_builtins(table_rules(terms, parent)), terms.advancing()
    for name in ("name", "format", "entry_fee", "added", "prizes", "chips", "hands", "players", "starts_at", "ends_at"):
        setattr(tournament, name, getattr(terms, name))
    if terms.repeat:
        tournament.repeat, tournament.tz, tournament.series = terms.repeat, str(terms.tz or "UTC"), tournament.pk
        tournament.series_starts_at, tournament.series_ends_at = terms.starts_at, terms.ends_at
        tournament.next_opens_at = terms.starts_at
    tournament.save(force_insert=True)
    return tournament


def describe_opening(tournament: Tournament) -> str:
    """Return the line for the admin's log."""
    return f"Opened, with {format_money(tournament.added)} added by the house" if tournament.added else "Opened"
