"""Money that enters or leaves the game: starting grants, adjustments and refills."""

from collections.abc import Callable
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple

from django.utils import timezone

from accounts.ledger.services.app_news import add_bankroll_event
from accounts.ledger.services.seasons import bankrolls_needed, require_in_season
from accounts.ledger.services.transactions import LedgerTransaction, bankroll_key, lock_bankrolls, mint_key
from accounts.models import Account, App, Player, Policy, Transfer
from blackjack_api.core.action_log import log_action
from blackjack_api.core.db.batches import Batch
from blackjack_api.core.db.transactions import lock_player, write_transaction
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.money import format_money
from blackjack_api.values.times import format_datetime


def mint(*, player: Player, kind: str, amount: int, **details: object) -> int:
    """Add to a bankroll, or take from it with a negative amount. Returns the new balance."""
    with write_transaction():
        ledger, batch = LedgerTransaction([player.pk], timezone.now()), Batch()
        if (balance := ledger.opening_balance(player.pk)) + amount < 0:
            raise ServiceError("debit_exceeds_bankroll", username=str(player), available=format_money(balance))
        balance = ledger.change_bankroll(kind, player.pk, mint_key(player.app_id), amount, **details)
        add_bankroll_event(batch, player, kind, amount, balance)
        ledger.write(batch)
        batch.flush()
    return balance


def open_bankroll(*, instance: Player, created: bool, raw: bool, **_: object) -> None:
    """Give a new player the starting bankroll. A player that `loaddata` brings has one already."""
    if created and not raw:
        with write_transaction():
            account = Account.objects.create(key=bankroll_key(instance.pk), player=instance)
            if grant := Policy.in_app(instance.app).starting_bankroll:
                reference = f"grant/{instance.pk}"
                account.balance = mint(player=instance, kind=Transfer.Kind.GRANT, amount=grant, reference=reference)


def require_allowed(app: App | None, field: str, amount: int) -> None:
    """Raise if the currency of a player's app rules out putting this amount into a bankroll, or taking it out."""
    if app and app.currency == App.Currency.OWN:
        raise ServiceError("app_keeps_balances")
    if app and app.whole_amounts and amount % 100:
        raise ServiceError("amount_not_whole", field=field)


def may_adjust(actor: Player, player: Player) -> bool:
    """Staff may not adjust their own bankroll. A superuser may: they could appoint a colleague, and may have none."""
    return actor.pk != player.pk or actor.is_superuser


def adjust(*, actor: Player | None, player: Player, amount: int, reason: str) -> int:
    """Credit a bankroll, or debit it with a negative amount, and log who did and why. Returns the new balance.

    `actor` is None when the player's own app makes the adjustment.
    """
    if amount == 0:
        raise ServiceError("amount_zero", field="amount")
    if actor and not may_adjust(actor, player):
        raise ServiceError("own_bankroll")
    if amount > 0 and player.deleted_at:
        raise ServiceError("credit_for_deleted")
    require_allowed(player.app, "amount", amount)
    # Staff may settle a deleted player's bankroll. The reason then goes only to the log.
    details = {"reason": "" if player.deleted_at else reason, "actor_id": actor and actor.pk}
    with write_transaction():
        bankrolls_needed.send(Player, app_id=player.app_id, players=[player.pk])
        balance = mint(player=player, kind=Transfer.Kind.ADJUSTMENT, amount=amount, **details)
        require_in_season(player.app_id, [player.pk])  # or the season would overwrite it
        if not player.deleted_at:
            lock_player(player.pk)  # they may have been deleted since they were read
        if actor:
            logged_action = f"{'Credited' if amount > 0 else 'Debited'} {format_money(abs(amount))}"
            logged_action += f": bankroll from {format_money(balance - amount)} to {format_money(balance)}"
            log_action(actor.pk, Player, player.pk, logged_action, reason, name=player.username)
    return balance


def set_to(player: Player, balance: int, reason: str) -> int:
    """Make the adjustment, if any, that brings an app's user to this bankroll. Returns its amount."""
    require_allowed(player.app, "to", balance)
    with write_transaction():
        bankrolls_needed.send(Player, app_id=player.app_id, players=[player.pk])
        if amount := balance - lock_bankrolls([player.pk])[player.pk]:
            adjust(actor=None, player=player, amount=amount, reason=reason)
        else:
            require_in_season(player.app_id, [player.pk])
            lock_player(player.pk)  # they may have been deleted since they were read
    return amount


class RefillTerms(NamedTuple):
    """What a refill would add, which is 0 if none is due. `next_at` is set if today's was taken."""

    amount: int
    next_at: datetime | None


def _refill_reference(player: Player, now: datetime) -> str:
    return f"refill/{player.pk}/{now.date()}"


def refill_terms(player: Player, policy: Policy, worth: int, now: datetime) -> RefillTerms:
    """Apply the rule of the refill, for both offering and paying it. `worth` is the bankroll plus chips in play."""
    if Transfer.objects.filter(reference=_refill_reference(player, now)).exists():
        return RefillTerms(0, datetime.combine(now.date() + timedelta(days=1), time.min, UTC))
    return RefillTerms(policy.refill_to - worth if worth < policy.refill_below else 0, None)


def refill(player: Player, read_in_play: Callable[[Player], int]) -> int:
    """Pay the daily refill, and return its amount."""
    policy = Policy.in_app(player.app)
    if not policy.refill_enabled:
        raise ServiceError("refills_disabled")
    bankrolls_needed.send(Player, app_id=player.app_id, players=[player.pk])
    with write_transaction():
        now = timezone.now()
        # The lock comes first: while it is held, no money can pass between the bankroll and a seat.
        bankroll = lock_bankrolls([player.pk])[player.pk]
        lock_player(player.pk)
        require_in_season(player.app_id, [player.pk])
        worth = bankroll + read_in_play(player)
        amount, next_at = refill_terms(player, policy, worth, now)
        if next_at:
            raise ServiceError("refill_already_taken", until=format_datetime(next_at))
        if not amount:
            raise ServiceError("refill_not_needed", below=format_money(policy.refill_below), worth=format_money(worth))
        mint(player=player, kind=Transfer.Kind.REFILL, amount=amount, reference=_refill_reference(player, now))
    return amount
