"""Erases a deleted player's name from every record, in small steps that can be repeated and survive a restart.

Each step finds its rows by an index on the player, so nobody else's history is read. Pending erasures take turns.
"""

import logging
import time
from collections.abc import Callable
from datetime import timedelta
from functools import cached_property
from typing import Any

from django.contrib.sessions.models import Session

from accounts.models import Ban, Erasure, Limits, Player, Transfer
from accounts.players.services.ways_in import remove_ways_in
from blackjack_api.core import idempotency
from blackjack_api.core.action_log import entries_about
from blackjack_api.core.db.sql import read_clock
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.models import IdempotencyRecord, RateCounter
from blackjack_api.values.errors import ServiceError
from tables.engine import management
from tables.engine.flow import announce_settings
from tables.engine.variant import GameStep
from tables.lobby.services.clearing import mark_for_deletion, rows_of_cleared_table
from tables.models import Member, Stay, StayBackfill, Table
from tables.models.policies import FREE_CHIPS, LEDGER_CHIPS
from tables.play.services.changes import change_table
from tables.play.store.states import read_table
from tables.play.store.stays import present_at, stay_end
from tables.players.services import log_erasure
from tables.players.services.record_erasure import RecordEraser
from tables.players.services.stay_backfill import fill_in_stays
from tables.tournaments.services.ending import forget_host
from tables.tournaments.services.entries import withdraw_everywhere

TURN_SECONDS = 0.25
TURNS_AT_A_TIME = 4
RETRY_MS = 3000  # after a turn that failed, or whose process died
ROWS, LOG_ENTRIES = 500, 50  # in one step
_NAME_STILL_VISIBLE = timedelta(seconds=10)  # while the player is unseated, staff may still see the name and log it

logger = logging.getLogger(__name__)


def delete_owned_rows(player: Player) -> None:
    sessions, limits = Session.objects.filter(owner__player=player), Limits.objects.filter(player=player)
    for rows in (
        player.tokens,
        player.app_groups,
        player.former_names,
        Ban.objects.filter(player=player),
        limits,
        sessions,
    ):
        rows.all().delete()
    remove_ways_in(player)
    while mark_for_deletion(Table.objects.filter(FREE_CHIPS, owner=player)):
        pass


def erase_names() -> bool:
    """Give a turn to each of the erasures that have waited longest. Returns whether there was anything to do."""
    due = Erasure.objects.filter(due_at__lte=read_clock(), step__lt=len(_STEPS)).order_by("due_at", "pk")
    found = list(due.values_list("pk", flat=True)[:TURNS_AT_A_TIME])
    for erasure_id in found:
        take_turn(erasure_id, TURN_SECONDS)
    return fill_in_stays() or bool(found)


def take_turn(erasure_id: int, seconds: float) -> None:
    """Run steps for `seconds`, and at least one, unless another process is on it. A failure is logged and retried."""
    row, now = Erasure.objects.filter(pk=erasure_id), read_clock()
    with write_transaction():
        if not row.filter(due_at__lte=now, step__lt=len(_STEPS)).update(due_at=now + RETRY_MS):
            return
        erasure = row.select_related("player").get()
    stop_at = time.monotonic() + seconds
    try:
        eraser = _Eraser(erasure)
        while _take_step(erasure, eraser) and time.monotonic() < stop_at:
            pass
    except Exception:
        logger.exception("The erasure of player %s failed, and will be tried again", erasure.player_id)
    else:
        with write_transaction():
            row.update(due_at=read_clock())


def _take_step(erasure: Erasure, eraser: "_Eraser") -> bool:
    """Run the current step once and save the progress. Returns whether there is more to do."""
    unchanged = Erasure.objects.filter(pk=erasure.pk, step=erasure.step)
    erasure.place = _STEPS[erasure.step](eraser, erasure.place)
    erasure.step += erasure.place is None
    is_done = erasure.step == len(_STEPS)
    with write_transaction():
        # While the backfill runs, more stays may turn up. So the row is kept, and the backfill's end restarts it.
        if is_done and not StayBackfill.objects.exists():
            unchanged.delete()
            return False
        return bool(unchanged.update(step=erasure.step, place=erasure.place)) and not is_done


class _Eraser:
    """Holds the steps. Each takes the place where it stopped (None at first), and returns the next or None if done."""

    def __init__(self, erasure: Erasure) -> None:
        self._player = erasure.player
        self._name, self._display_name, self._external_id = [*erasure.names, ""][:3]  # 0.2.0 stored only two
        self._usernames = [self._name, *erasure.names[3:]]
        self._records = RecordEraser(self._player, self._usernames)

    @cached_property
    def _table_ids(self) -> set[str]:
        """The ids of the tables whose state may contain the name."""
        return {
            *Table.objects.filter(LEDGER_CHIPS, owner=self._player).values_list("pk", flat=True),
            *Member.objects.filter(player=self._player).values_list("table", flat=True),
            *Stay.objects.filter(player=self._player, last_event=None).values_list("table", flat=True),
        }

    def owned_rows(self, _: None) -> None:
        """Repeat the deletion, for a practice table that was locked then, or a player deleted by an earlier release."""
        with write_transaction():
            delete_owned_rows(self._player)
            forget_host(self._player.pk)
            RateCounter.objects.filter(
                key__in=[f"sign-ins for one name/{each.lower()}" for each in self._usernames]
            ).delete()
        withdraw_everywhere(self._player.pk)

    def tables(self, after: str | None) -> str | None:
        """Erase the name from the next table's state, so that nothing written there afterwards contains it."""
        player = self._player
        if (table_id := min((each for each in self._table_ids if each > (after or "")), default=None)) is None:
            return None
        own_stays = Stay.objects.filter(player=player, table=table_id)
        if not Table.objects.filter(pk=table_id).exists():  # a practice table, which is being cleared away
            with write_transaction():
                own_stays.delete()
            return table_id
        change_table(table_id, self._scrub_state)
        state = read_table(table_id).state
        with write_transaction():
            if state.owner == player.pk:  # then all of its history is theirs
                own_stays.delete()
                Stay.objects.create(player=player, table_id=table_id, first_event=0, first_round=0, **stay_end(state))
                log_erasure.erase_table_name(entries_about(Table, table_id))
            else:
                own_stays.filter(last_event=None).update(**stay_end(state))
        return table_id

    def _scrub_state(self, game: GameStep[Any]) -> None:
        state, player = game.state, self._player
        for each in present_at(state):
            if each.player == player.pk:
                each.name, each.display_name, each.client_seed = player.username, "", ""
        if state.queue_entry(player.pk) or any(not seat.leaving for seat in state.seats_of(player.pk)):
            management.remove_player(game, player.username)
        state.recent_players = [each for each in state.recent_players if each.player != player.pk]
        if state.membership:
            state.membership.members.pop(player.pk, None)
            if state.owner == player.pk and (state.name != log_erasure.DELETED_TABLE_NAME or not state.deleted):
                state.name = log_erasure.DELETED_TABLE_NAME
                announce_settings(game)
                management.delete(game)
        elif state.policies.access.owner_only:
            management.configure(game, status="closed")  # so that a bet already on its way is refused

    def stays(self, _: int | None) -> int | None:
        ended = Stay.objects.filter(player=self._player, last_event__isnull=False)
        if (stay := ended.order_by("-last_event").first()) is None:
            return None
        self._records.scrub_part_of(stay)
        return 0

    def practice_tables(self, _: int | None) -> int | None:
        # Not `first()`: it adds an ordering, for which Postgres may scan all tables.
        if not (table := next(iter(Table.with_clearing.filter(FREE_CHIPS, owner=self._player)[:1]), None)):
            return None
        if not table.clearing:
            with write_transaction():
                if not mark_for_deletion(Table.objects.filter(pk=table.pk)):
                    raise ServiceError("database_busy")
        batch = next(rows_of_cleared_table(table.pk, self._player.pk))
        with write_transaction():
            batch.delete()
        return 0

    def bankroll_responses(self, _: int | None) -> int | None:
        return 0 if self._records.scrub_bankroll_responses() else None

    def own_responses(self, after: str | None) -> str | None:
        """Erase stored responses. An app user's keys stay, so that a repeat cannot affect a recreated player."""
        player = self._player
        holder = idempotency.holder_for_user(player.app_id or 0, self._external_id) if self._external_id else player.pk
        records = IdempotencyRecord.objects.filter(player_id=holder, key__gt=after or "")
        if not (keys := list(records.order_by("key").values_list("key", flat=True)[:ROWS])):
            return None
        batch = records.filter(key__lte=keys[-1])
        with write_transaction():
            if holder == player.pk:
                batch.delete()
            else:
                if successor := Player.objects.filter(app=player.app_id, external_id=self._external_id).first():
                    batch = batch.exclude(created_at__gte=successor.joined_at)
                batch.update(fingerprint="", **idempotency.NO_RESPONSE)
        return keys[-1]

    def ledger(self, after: int | None) -> int | None:
        lines = Transfer.objects.filter(player=self._player, pk__gt=after or 0).order_by("pk")
        found = list(lines.values_list("pk", "reason")[:ROWS])
        with write_transaction():
            Transfer.objects.filter(pk__in=[pk for pk, reason in found if reason]).update(reason="")
        return found[-1][0] if len(found) == ROWS else None

    def log_mentions(self, _: int | None) -> int | None:
        if log_erasure.erase_mentions(self._player, LOG_ENTRIES):
            return 0
        log_erasure.erase_subject(
            self._player, [*filter(None, (*self._usernames, self._display_name, self._external_id))]
        )
        return None

    def log_reasons(self, after: int | None) -> int | None:
        assert self._player.deleted_at is not None
        names = [*filter(None, (*self._usernames, self._display_name))]
        until = self._player.deleted_at + _NAME_STILL_VISIBLE
        return log_erasure.erase_from_reasons(self._player, names, until, after or 0, LOG_ENTRIES)

    def decision_statistics(self, _: None) -> None:
        """Delete these apart from the account, whose lock a grader may be waiting for while it holds these rows."""
        with write_transaction():
            self._player.habits.all().delete()


# Public records go first. A stored erasure has its step's index, so reordering must restart it in a migration.
_STEPS: tuple[Callable[[_Eraser, Any], Any], ...] = (
    _Eraser.owned_rows,
    _Eraser.tables,
    _Eraser.stays,
    _Eraser.practice_tables,
    _Eraser.bankroll_responses,
    _Eraser.own_responses,
    _Eraser.ledger,
    _Eraser.log_mentions,
    _Eraser.log_reasons,
    _Eraser.decision_statistics,
)
