"""Credits one amount to every enabled player of a tenant."""

from collections.abc import Collection

from django.utils import timezone

from accounts.ledger.services import rollouts, seasons
from accounts.ledger.services.bankrolls import may_adjust, require_allowed
from accounts.models import App, Bonus, Player
from blackjack_api.core.action_log import log_action
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.money import format_money


def give_bonus(app: App | None, amount: int, reason: str, actor: Player) -> Bonus:
    """Record a bonus, which the scheduled job then pays."""
    require_allowed(app, "amount", amount)
    app_id = app.pk if app else None
    with write_transaction():
        rollouts.lock_tenant(app_id)
        details = {"amount": amount, "reason": reason, **rollouts.audience(app_id)}
        bonus = Bonus.objects.create(app=app, actor=actor, started_at=timezone.now(), **details)
        what = f"Gave a bonus of {format_money(amount)} to everyone in {app or 'the public'}"
        log_action(actor.pk, Bonus, bonus.pk, what, reason, name=str(bonus))
    return bonus


def _pay(bonus: Bonus, balances: dict[int, int]) -> Collection[int]:
    """Pay these players, and return those who must wait because a new season would overwrite their bonus."""
    season = seasons.being_applied(bonus.app_id)
    waiting = set(seasons.not_yet_set(season, balances).values_list("pk", flat=True)) if season else set()
    players = rollouts.players_of(bonus.app_id).filter(pk__in=balances.keys() - waiting, is_active=True)
    paid = [each for each in players.only("username") if not bonus.actor or may_adjust(bonus.actor, each)]
    amounts = dict.fromkeys(paid, bonus.amount)
    rollouts.adjust_all(bonus, balances, amounts, reason=bonus.reason, event_kind="adjustment")
    return waiting


def _is_behind_a_season(bonus: Bonus) -> bool:
    """Return whether a new season has yet to pass all players once. Until then, most of them would have to wait."""
    season = seasons.being_applied(bonus.app_id)
    return season is not None and season.reached < season.last_player


def pay_bonuses() -> int:
    due = (bonus for bonus in rollouts.unfinished(Bonus) if not _is_behind_a_season(bonus))
    return sum(rollouts.run_batch(bonus, _pay) for bonus in due)
