"""Erases a deleted player's name from what staff told the players with a pause or a void.

No index leads to these messages. So this runs only for a table whose log shows that one of them had the name.
"""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any

import msgspec
from django.db.models import F, Q, TextField
from django.db.models.functions import Cast

from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.history_compression import MESSAGE_MARK
from blackjack_api.core.models import IdempotencyRecord
from blackjack_api.core.response_compression import pack, unpack
from tables.engine.flow import announce_settings
from tables.engine.variant import GameStep
from tables.models import Event, Round, Table
from tables.play.services.changes import change_table

Scrub = Callable[[str], str]
_FIELDS = ("pause_message", "void_message")


def erase_from_messages(table_id: str, since: datetime, scrub: Scrub) -> None:
    """Rewrite the messages of a table and its followers. States go first, since the rest is copied from them."""
    tables = Table.objects.filter(Q(pk=table_id) | Q(original=table_id))
    with_message = tables.filter(Q(state__has_any_keys=_FIELDS) | Q(state__follows__has_key="pause_message"))
    # The parent goes before its followers, which read its message again whenever they change.
    for pk in sorted(with_message.values_list("pk", flat=True), key=lambda pk: pk != table_id):
        change_table(pk, partial(_scrub_state, scrub=scrub))
    events = Event.objects.filter(table__in=tables, data__has_any_keys=_FIELDS)
    for pk in {table_id, *events.values_list("table", flat=True)}:
        _scrub_events(pk, scrub)
        _scrub_responses(pk, since, scrub)
    rounds = Round.objects.filter(table__in=tables, settled_at__gte=since).alias(text=Cast("log", TextField()))
    for round_id in list(rounds.filter(text__contains=MESSAGE_MARK).values_list("pk", flat=True)):
        row = Round.objects.filter(pk=round_id)
        with write_transaction():
            for log in row.select_for_update(no_key=True).values_list("log", flat=True):
                row.update(log=[event | {"data": _scrubbed(event["data"], scrub)} for event in log or ()])


def _scrubbed(record: dict[str, Any], scrub: Scrub) -> dict[str, Any]:
    return record | {field: scrub(record[field]) for field in _FIELDS if field in record}


def _scrub_state(game: GameStep[Any], scrub: Scrub) -> None:
    state, before = game.state, (game.state.why_paused, game.state.void_message)
    if state.pause_message:
        state.pause_message = scrub(state.pause_message)
    if state.void_message:
        state.void_message = scrub(state.void_message)
    if state.inheritance:
        state.inheritance.pause_message = scrub(state.inheritance.pause_message)
    if (state.why_paused, state.void_message) != before:
        announce_settings(game)  # so that open pages stop showing the name


def _scrub_events(table_id: str, scrub: Scrub) -> None:
    events = Event.objects.filter(table=table_id)
    for number in list(events.filter(data__has_any_keys=_FIELDS).values_list("number", flat=True)):
        with write_transaction():
            # This write locks the table, and restarts a move that has read the event in order to copy it into a log.
            Table.objects.filter(pk=table_id).update(version=F("version"))
            for data in events.filter(number=number).values_list("data", flat=True):
                events.filter(number=number).update(data=_scrubbed(data, scrub))


def _scrub_responses(table_id: str, since: datetime, scrub: Scrub) -> None:
    responses = IdempotencyRecord.objects.filter(subject=table_id, created_at__gte=since).exclude(body="")
    for player, key, body in responses.values_list("player_id", "key", "body").iterator():
        if _scrubbed(view := msgspec.json.decode(unpack(body)), scrub) == view:
            continue
        row = responses.filter(player_id=player, key=key)
        with write_transaction():  # read again, since it may have expired or been rewritten meanwhile
            for latest in row.select_for_update(no_key=True).values_list("body", flat=True):
                row.update(body=pack(msgspec.json.encode(_scrubbed(msgspec.json.decode(unpack(latest)), scrub))))
