"""Takes a season or a bonus through all the players of a tenant, one batch in each transaction.

A batch commits together with its progress, under a lock on the season's or the bonus's row. So a restart loses
nothing, and any number of workers reach each player once.
"""

from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar

from django.db.models import Count, Max, QuerySet
from django.utils import timezone

from accounts.ledger.services.app_news import add_bankroll_events
from accounts.ledger.services.transactions import LedgerTransaction, mint_key
from accounts.models import UNFINISHED, Account, Player, Rollout, Transfer
from blackjack_api.core.db.batches import Batch
from blackjack_api.core.db.sql import ON_POSTGRES, fetch_one
from blackjack_api.core.db.transactions import write_transaction

BATCH_SIZE = 500
ROLLOUTS_PER_STEP = 3
_START_LOCK = 0x5EA50  # with a tenant's id, it names an advisory lock

R = TypeVar("R", bound=Rollout)
# Given the balances of locked bankrolls by player, it changes them, and returns the players who must wait.
Apply = Callable[[R, dict[int, int]], Collection[int]]


def players_of(app_id: int | None) -> QuerySet[Player]:
    return Player.objects.filter(app=app_id, deleted_at=None)


def lock_tenant(app_id: int | None) -> None:
    """Make a tenant's seasons and bonuses start one at a time. The public has no row that could be locked."""
    if ON_POSTGRES:  # SQLite has only one writer
        fetch_one("SELECT pg_advisory_xact_lock(%s::integer, %s::integer)", [_START_LOCK, app_id or 0])


def audience(app_id: int | None) -> dict[str, Any]:
    """Return the fields of a new rollout that say who is in the tenant now."""
    return players_of(app_id).aggregate(players=Count("pk"), last_player=Max("pk", default=0))


def unfinished(model: type[R]) -> list[R]:
    """Return a few rollouts that have work left. They are drawn at random, so that no tenant holds up another."""
    return list(model._default_manager.filter(UNFINISHED).order_by("?")[:ROLLOUTS_PER_STEP])


def run_batch(rollout: R, apply: Apply[R]) -> int:
    """Apply a rollout to the next players, and to those who had to wait. Return how far that got it, or 0."""
    with write_transaction():
        rows = type(rollout)._default_manager.filter(UNFINISHED, pk=rollout.pk)
        if (current := rows.select_for_update(no_key=True, skip_locked=True).first()) is None:
            return 0  # another worker has it
        ahead = players_of(current.app_id).filter(pk__gt=current.reached, pk__lte=current.last_player)
        new = list(ahead.order_by("pk").values_list("pk", flat=True)[:BATCH_SIZE])
        tried, later = [*current.waiting[:BATCH_SIZE], *new], current.waiting[BATCH_SIZE:]
        # A bankroll that a move holds is left for the next batch, since waiting would hold up all the others.
        free = Account.objects.filter(player__in=tried).select_for_update(no_key=True, skip_locked=True)
        balances = dict(free.values_list("player_id", "balance"))
        busy = {*apply(current, balances), *(set(tried) - balances.keys())}
        current.waiting, current.passed = [*later, *sorted(busy)], current.passed + len(new)
        current.reached = new[-1] if len(new) == BATCH_SIZE else current.last_player
        if current.reached == current.last_player and not current.waiting:
            current.applied_at = timezone.now()
        current.save(update_fields=["waiting", "passed", "reached", "applied_at"])
    return len(tried) - len(busy) or len(new)


def adjust_all(
    rollout: Rollout, balances: dict[int, int], amounts: Mapping[Player, int], *, reason: str, event_kind: str
) -> None:
    """Write an adjustment of each of these locked bankrolls. Its reference is unique, so none can be made twice."""
    ledger, batch, changes = LedgerTransaction(balances, timezone.now(), opening=balances), Batch(), []
    for player, amount in amounts.items():
        if amount:
            reference = f"{rollout._meta.model_name}/{rollout.pk}/{player.pk}"
            details = {"reason": reason, "actor_id": rollout.actor_id, "reference": reference}
            kind, mint = Transfer.Kind.ADJUSTMENT, mint_key(rollout.app_id)
            changes.append((player, amount, ledger.change_bankroll(kind, player.pk, mint, amount, **details)))
    add_bankroll_events(batch, rollout.app_id, event_kind, changes)
    ledger.write(batch)
    batch.flush()
