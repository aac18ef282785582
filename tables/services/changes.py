"""The one path for every change of a table: lock, catch up, command, write."""

from collections.abc import Callable
from typing import Any

import msgspec
from django.db import IntegrityError, transaction

from accounts.ledger import Books
from blackjack_api.core import metrics
from blackjack_api.core.batch import Batch
from blackjack_api.core.database import write_transaction
from blackjack_api.core.idempotency import Answer, Receipt
from blackjack_api.core.refusal import Refusal
from blackjack_api.core.times import to_datetime
from tables.engine import deadlines, events
from tables.engine.game import Game
from tables.live import wakeups
from tables.store import payments
from tables.store.recorder import Recorder
from tables.store.shoes import StoredShoes
from tables.store.states import Snapshot, lock_if_free, read_table
from tables.view import table_view

Command = Callable[[Game[Any]], object]


class Change:
    """A game on a table that this transaction has locked, and the writing of what comes of it."""

    def __init__(self, snapshot: Snapshot, caller: int | None = None) -> None:
        variant, state, now = snapshot
        players = [each.player for each in state.everyone] + [each.player for each in state.queue]
        self._books = Books(players if caller is None else [*players, caller], to_datetime(now), state.id)
        self.game = Game(variant, state, now, StoredShoes(state.id), self._books.opening_balance)
        self._recorder = Recorder(self.game)
        self.batch = Batch()

    def save(self) -> None:
        self._recorder.write(self.batch)
        payments.post(self.game, self._books)
        self._books.write(self.batch)
        self.batch.flush()
        if self.game.events:
            transaction.on_commit(self._publish)

    def _publish(self) -> None:
        wakeups.announce(self.game.state.id)
        for event, _ in self.game.events:
            if isinstance(event, events.Moved):
                metrics.moves_of(event.action).inc()
            elif isinstance(event, events.BetPlaced | events.TimedOut):
                metrics.moves_of(event.__struct_config__.tag).inc()


def change_table(
    table_id: str, command: Command, *, caller: int | None = None, receipt: Receipt | None = None
) -> Answer:
    """Run a command on a table, and answer with the caller's view of it."""
    try:
        return _attempt(table_id, command, caller, receipt)
    except (Refusal, IntegrityError):
        # Few requests are repeats, so keys are not looked up first. A repeat waits for the table's lock, and then is
        # either refused or rolled back because its key is taken.
        if receipt and (first := receipt.first_answer()):
            return first
        raise


def _attempt(table_id: str, command: Command, caller: int | None, receipt: Receipt | None) -> Answer:
    with write_transaction():
        snapshot = read_table(table_id, lock=True)
        change = Change(snapshot, caller)
        deadlines.apply_overdue(change.game)
        in_queue = caller is not None and deadlines.note_presence(change.game, caller)
        try:
            command(change.game)
        except Refusal as error:
            # Raised only after the commit: a refusal must not undo the time-out that came before it.
            refusal = error
            if change.game.events or in_queue:
                change.save()
        else:
            answer = Answer(200, msgspec.json.encode(table_view(snapshot, caller)))
            if receipt:
                receipt.keep(change.batch, answer)
            change.save()
            return answer
    raise refusal


def force_overdue(table_id: str) -> bool:
    """Apply a table's overdue deadlines. False if another transaction holds the table, and so will apply them."""
    with write_transaction():
        if (snapshot := lock_if_free(table_id)) is None:
            return False
        if (due := deadlines.wake_at(snapshot.state)) is not None and due <= snapshot.now:
            metrics.DEADLINE_LAG.observe((snapshot.now - due) / 1000)
        change = Change(snapshot)
        deadlines.apply_overdue(change.game)
        change.save()
    return True


def look_at_table(table_id: str, viewer: int | None) -> Snapshot:
    """Read a table. For a viewer in its queue, that is a sign of life."""
    snapshot = read_table(table_id)
    applicant = snapshot.state.applicant(viewer) if viewer else None
    if applicant and snapshot.now - applicant.seen_at >= deadlines.PRESENCE_STEP:
        change_table(table_id, lambda game: None, caller=viewer)
        return read_table(table_id)
    return snapshot
