"""Small helpers that all of the tournaments' services share.

Locks are taken in this order: the tenant, the tournament, its tables, bankrolls, players.
"""

from datetime import datetime
from typing import Any

import msgspec
from django.db import transaction

from accounts.ledger.services.app_news import feed_changed
from accounts.models import AppEvent
from blackjack_api.core.db.sql import read_clock
from blackjack_api.values.app_events import AppEventData
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.times import to_datetime
from tables.engine.variants import VARIANTS
from tables.models import Tournament


def current_time() -> datetime:
    return to_datetime(read_clock())


def lock_tournament(tournament_id: str) -> Tournament:
    if tournament := Tournament.objects.select_for_update(no_key=True).filter(pk=tournament_id).first():
        return tournament
    raise ServiceError("tournament_not_found", tournament=tournament_id)


def rules_of(tournament: Tournament) -> Any:
    return msgspec.convert(tournament.rules, VARIANTS[tournament.variant].rules_type)


def unit_of(tournament: Tournament) -> int:
    """Return the smallest amount that can be paid, in cents."""
    return 100 if tournament.app and tournament.app.whole_amounts else 1


def tell_app(tournament: Tournament, event: AppEventData) -> None:
    if app_id := tournament.app_id:
        AppEvent.objects.create(app_id=app_id, at=read_clock(), type=event.TYPE, data=msgspec.to_builtins(event))
        transaction.on_commit(lambda: feed_changed.send(AppEvent, app_id=app_id))
