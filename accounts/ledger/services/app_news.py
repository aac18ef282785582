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

# Sent with `app_id` after the commit. It is a signal because `tables` wakes the long polls, and cannot be imported here.
feed_changed = Signal()


def add_bankroll_event(batch: Batch, player: Player, kind: Any, amount: int, balance: int) -> None:
    """Add the event to the batch that makes the change. It has no reason in it, since that may name somebody."""
    if player.app_id:
        event = BankrollChanged(player.username, None, kind, format_money(amount), format_money(balance))
        at = to_milliseconds(timezone.now())
        batch.add(_EVENTS, [{"app_id": player.app_id, "at": at, "type": event.TYPE, "data": event}])
        transaction.on_commit(lambda: feed_changed.send(AppEvent, app_id=player.app_id))
