"""The one path for every change of a table: read, catch up, command, write.

The table is locked when it is read. Only a move on Postgres first tries without the lock, to save three round trips.
"""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from typing import Any

from django.db import OperationalError, transaction

from accounts.ledger.services.transactions import LedgerTransaction, lock_bankrolls
from blackjack_api.core import metrics, uptime
from blackjack_api.core.db.batches import Batch
from blackjack_api.core.db.connections import standby_missing
from blackjack_api.core.db.group_commit import Condition, ConditionalBatch, ConditionFailed
from blackjack_api.core.db.sql import ON_POSTGRES
from blackjack_api.core.db.transactions import in_transaction, lock_player, write_transaction
from blackjack_api.values import events
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.times import to_datetime
from tables.engine import flow, inheritance, maintenance, management
from tables.engine.reseeding import replace_seeds
from tables.engine.state import State
from tables.engine.variant import GameStep
from tables.play.services.allowance import unseat_dealer_over_limit
from tables.play.store import wakeups
from tables.play.store.optimistic_reads import OptimisticRead, read_optimistically
from tables.play.store.outbox import Outbox
from tables.play.store.parent_tables import parent_of
from tables.play.store.race_ends import race_end
from tables.play.store.recorder import Recorder, post_transfers
from tables.play.store.shoes import StoredShoes
from tables.play.store.states import Snapshot, lock_if_free, read_table
from tables.play.store.stays import present_at
from tables.play.store.topics import app_topic, player_topic

Command = Callable[[GameStep[Any]], object]
Guard = Callable[[State[Any]], object]  # raises if the caller may not see the table
BeforeSave = Callable[["Change"], object]  # may add to the change's batch, to be written in the same commit


def _needs_lock(player: int) -> int:
    """Abort an optimistic change that needs to lock a bankroll, so that it is retried under the table's lock."""
    raise ConditionFailed


def _is_past_race_end(state: State[Any], now: int) -> bool:
    contest = state.tournament
    return bool(contest and contest.ends_at and contest.ends_at <= now and not contest.is_over)


def _end_race_if_due(game: GameStep[Any]) -> None:
    """End a race's table before a late move is made. The tournament's job ends those that nobody uses."""
    contest = game.state.tournament
    assert contest
    contest.ends_at, has_come = race_end(contest.id, game.now)
    if has_come:
        management.stop_contest(game)


class Change:
    """One change of a table: commands run on `game`, and `save` writes the result.

    Either this transaction has locked the table, or the write succeeds only if the `optimistic` read still holds.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        caller: int | None = None,
        shoes: StoredShoes | None = None,
        optimistic: OptimisticRead | None = None,
    ) -> None:
        variant, state, now = snapshot
        players = [*(each.player for each in present_at(state)), *filter(None, [caller])]
        chips = state.policies.chips
        if chips.from_bankroll and not chips.paid_by_app and ON_POSTGRES and not optimistic:
            state.bankrolls = lock_bankrolls(players)  # they were read before any wait for the table's lock
        self._bankrolls_read, self._optimistic, self._newcomer = dict(state.bankrolls), optimistic, 0
        self._ledger = LedgerTransaction(players, to_datetime(now), state.id, self._bankrolls_read or None)
        self._lock_bankroll = _needs_lock if optimistic else self._ledger.opening_balance
        self._caller, self._shoes = caller, shoes or StoredShoes(state.id)
        self.game = GameStep(variant, state, now, self._shoes, self._lock_bankroll)
        self._recorder = Recorder(self.game, self._require_not_deleted)
        # Practice tables send no app events: nothing is at stake, and a player may have chosen the cards.
        self._outbox = Outbox(self.game) if state.app and (chips.in_ledger or state.tournament) else None
        self.batch = ConditionalBatch(self._write_condition) if optimistic else Batch()

    def _require_not_deleted(self, player: int) -> None:
        if self._optimistic and player == self._caller:
            self._newcomer = player  # the write's condition checks it
        else:
            (_needs_lock if self._optimistic else lock_player)(player)

    def _write_condition(self) -> Condition:
        assert self._optimistic is not None
        changed = {each.player for each in self.game.bankroll_transfers} & self._bankrolls_read.keys()
        return self._optimistic.still_holds({each: self._bankrolls_read[each] for each in changed}, self._newcomer)

    @property
    def snapshot(self) -> Snapshot:
        return Snapshot(self.game.variant, self.game.state, self.game.now)

    def catch_up(self, *, for_clock: bool = False) -> bool:
        """Apply overdue deadlines and keep the caller's place in the queue. Return whether anything changed."""
        game, state = self.game, self.game.state
        if state.seeds_exposed:
            replace_seeds(game, self._shoes)
        if _is_past_race_end(state, game.now):
            _end_race_if_due(game)
        if (due := flow.wake_at(state)) is None:
            state.outages_seen = game.now  # no deadline was running, so past outages need no compensation
        elif for_clock or due <= game.now:  # a move before the deadline skips the outage queries
            game.counted_until = uptime.counted_until(game.now, state.id)
            if outages := uptime.outages_since(state.outages_seen, state.id):
                state.outages_seen = max(each.noted_at for each in outages)
                flow.compensate(game, [(each.began, each.ended) for each in outages])
            unseat_dealer_over_limit(game)  # first, because an overdue betting window leads to a deal
            flow.apply_overdue(game)
        if state.inheritance and (for_clock or not state.in_round or state.status != "open"):  # not in mid-round
            inheritance.follow(game, parent_of(state))
        unseat_dealer_over_limit(game)
        maintenance.announce(game)
        is_in_queue = self._caller is not None and flow.note_presence(self.game, self._caller)
        return is_in_queue or bool(self.game.events)

    def save(self) -> None:
        if self.game.bankroll_transfers and not self.game.state.policies.chips.from_bankroll:  # else read already
            self._lock_bankroll(self.game.bankroll_transfers[0].player)
        topics = [player_topic(player) for player in self._recorder.write(self.batch)]
        if self._outbox and self._outbox.write(self.batch):
            topics.append(app_topic(self.game.state.app or 0))
        self._shoes.write(self.batch)
        if self.game.payments or self.game.bankroll_transfers:
            post_transfers(self.game, self._ledger)
            self._ledger.write(self.batch)
        self.batch.flush()
        if self.game.events:
            transaction.on_commit(lambda: self._publish(topics))

    def _publish(self, topics: list[str]) -> None:
        wakeups.announce(self.game.state.id, *topics)
        for event, _ in self.game.events:
            if isinstance(event, events.Moved):
                metrics.MOVES.labels(event.action).inc()
            elif isinstance(event, events.BetPlaced | events.TimedOut):
                metrics.MOVES.labels(event.__struct_config__.tag).inc()


def _do_nothing(_: object) -> None:
    pass


def change_table(
    table_id: str,
    command: Command,
    *,
    caller: int | None = None,
    guard: Guard = _do_nothing,
    before_save: BeforeSave = _do_nothing,
    optimistic: bool = False,
) -> Snapshot:
    """Run a command on a table, and return the table as it then is.

    An `optimistic` change first tries without the lock. Its command must write nothing, since it may be run twice.
    """
    was_behind = False

    def attempt(snapshot: Snapshot, unlocked: OptimisticRead | None = None) -> Snapshot:
        nonlocal was_behind
        guard(snapshot.state)
        change = Change(snapshot, caller, optimistic=unlocked)
        was_behind = change.catch_up()
        command(change.game)
        if (state := snapshot.state).inheritance and state.inheritance.switching:
            inheritance.follow(change.game, parent_of(state))
        before_save(change)
        change.save()
        return change.snapshot

    try:
        if optimistic and ON_POSTGRES and (found := read_optimistically(table_id, caller)):
            # A single statement needs no transaction, but inside a caller's, it needs a savepoint.
            with suppress(ConditionFailed), write_transaction() if in_transaction() else nullcontext():
                return attempt(found.snapshot, found)
        with write_transaction():
            return attempt(read_table(table_id, lock=True, caller=caller))
    except ServiceError:
        # The error rolled everything back, including overdue deadlines that were applied first. Apply those again.
        if was_behind:
            _catch_up(table_id, caller)
        raise


def _catch_up(table_id: str, caller: int | None) -> None:
    with write_transaction():
        change = Change(read_table(table_id, lock=True), caller)
        change.catch_up()
        change.save()


def apply_overdue_deadlines(table_id: str) -> bool:
    """Apply a table's overdue deadlines. Return False if they must wait for the table's lock or for a move."""
    with write_transaction():
        if (snapshot := lock_if_free(table_id)) is None:
            return False
        change, due = Change(snapshot), flow.wake_at(snapshot.state)
        change.catch_up(for_clock=True)
        if due is not None and due <= snapshot.now:
            if flow.wake_at(snapshot.state) == due and not change.game.events:
                return False
            metrics.DEADLINE_LAG.observe((snapshot.now - due) / 1000)
        change.save()
    return True


def read_current_table(table_id: str, viewer: int | None, guard: Guard = _do_nothing) -> Snapshot:
    """Read a table, first taking up maintenance and its parent's changes. A queued viewer keeps their place."""
    variant, state, now = snapshot = read_table(table_id, caller=viewer)
    guard(state)
    if standby_missing.is_set():  # nothing could be written, and a commit that waits may hold the table's lock
        return snapshot
    entry = state.queue_entry(viewer) if viewer else None
    is_behind = state.inheritance and not state.in_round and inheritance.is_behind(variant, state, parent_of(state))
    if is_behind or maintenance.is_unannounced(state) or (entry and now - entry.seen_at >= flow.PRESENCE_STEP):
        _catch_up(table_id, viewer)
        return read_table(table_id, caller=viewer)
    # Show neither a commitment that is about to be replaced, nor a deadline that an outage is about to extend.
    is_overdue = state.deadline is not None and state.deadline <= now
    if state.seeds_exposed or (is_overdue and uptime.outages_since(state.outages_seen, table_id)):
        with suppress(OperationalError, ServiceError):  # the outage may not be over
            apply_overdue_deadlines(table_id)
            return read_table(table_id, caller=viewer)
    return snapshot
