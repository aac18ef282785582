"""Telling an app, through its feed, that a bankroll changed other than by play."""

from typing import Any

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from accounts.models import AppEvent, Player
from blackjack_api.core.db.batches import Batch, Insert
from blackjack_api.values.app_events import BankrollChanged
from blackjack_api.values.money import format_money
from blackjack_api.values.times import to_milliseconds

_EVENTS = Insert(AppEvent, "app_id at type data")

# Sent with `app_id` after the commit. It is a signal since `tables`, which wakes long polls, cannot be imported here.
feed_changed = Signal()


def add_bankroll_event(batch: Batch, player: Player, kind: Any, amount: int, balance: int) -> None:
    """Add the event to the batch that makes the change. It has no reason in it, since that may name somebody."""
    add_bankroll_events(batch, player.app_id, kind, [(player, amount, balance)])


def add_bankroll_events(batch: Batch, app_id: int | None, kind: Any, changes: list[tuple[Player, int, int]]) -> None:
    """Add an event for each player, amount and new balance, and wake the feed's readers once."""
    if app_id and changes:
        at = to_milliseconds(timezone.now())
        for player, amount, balance in changes:
            event = BankrollChanged(player.username, None, kind, format_money(amount), format_money(balance))
            batch.add(_EVENTS, [{"app_id": app_id, "at": at, "type": event.TYPE, "data": event}])
        transaction.on_commit(lambda: feed_changed.send(AppEvent, app_id=app_id))
