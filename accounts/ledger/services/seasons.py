"""Starting a season, and setting bankrolls to its amount. `tables.play.services.season_change` frees the seats."""

from collections.abc import Collection
from datetime import timedelta

from django.db.models import BooleanField, QuerySet
from django.db.models.expressions import RawSQL
from django.dispatch import Signal

from accounts.ledger.services import rollouts
from accounts.models import UNFINISHED, Account, App, Bonus, Player, Policy, Season
from blackjack_api.core.action_log import log_action
from blackjack_api.core.db.sql import read_clock
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.money import format_money
from blackjack_api.values.times import to_datetime

MAX_PER_DAY = 100  # in one tenant, since each may write a row for every player

# Sent with `app_id` and `players` before their bankrolls change other than by play, so that a new season reaches them
# first if it can. It is a signal since only `tables`, which cannot be imported here, knows who has chips in play.
bankrolls_needed = Signal()


def awaits_season_sql(player: str) -> str:
    """Return SQL for whether a new season has yet to set a bankroll. `player` names the row of its player."""
    return f"""EXISTS (
        SELECT 1 FROM accounts_season season WHERE season.applied_at IS NULL AND season.stopped_at IS NULL
            AND coalesce(season.app_id, 0) = coalesce({player}.app_id, 0) AND {player}.id <= season.last_player
            AND season.id > (SELECT coalesce(own.season, 0) FROM accounts_account own WHERE own.player_id = {player}.id)
    )"""


def with_awaits_season(players: QuerySet[Player]) -> QuerySet[Player]:
    awaits = RawSQL(awaits_season_sql("accounts_player"), [], BooleanField())
    return players.annotate(awaits_season=awaits)  # type: ignore[no-redef]  # the model has only a default


def being_applied(app_id: int | None) -> Season | None:
    return Season.objects.filter(UNFINISHED, app=app_id).defer("waiting").first()


def not_yet_set(season: Season, players: Collection[int]) -> QuerySet[Player]:
    """Select those of these players whose bankroll is still that of an earlier season."""
    found = rollouts.players_of(season.app_id).filter(pk__in=players, pk__lte=season.last_player)
    return found.exclude(bankroll__season__gte=season.pk)


def require_in_season(app_id: int | None, players: Collection[int]) -> None:
    """Raise if a new season has yet to set one of these bankrolls, which the caller has locked."""
    if (season := being_applied(app_id)) and not_yet_set(season, players).exists():
        raise ServiceError("new_season")


def opening_bankroll(app: App | None, wanted: int | None) -> int | None:
    """Return what a new season would set the bankrolls to, or None where the players have none."""
    if app and app.currency == App.Currency.OWN:
        if wanted is not None:
            raise ServiceError("app_keeps_balances")
        return None
    if app and app.whole_amounts and (wanted or 0) % 100:
        raise ServiceError("amount_not_whole", field="bankroll")
    return Policy.in_app(app).starting_bankroll if wanted is None else wanted


def start_season(app: App | None, name: str, bankroll: int | None = None, actor: Player | None = None) -> Season:
    """End a tenant's running season and start the next. `actor` is None when an app starts its own."""
    app_id, bankroll = app.pk if app else None, opening_bankroll(app, bankroll)
    with write_transaction():
        rollouts.lock_tenant(app_id)
        now, earlier = to_datetime(read_clock()), Season.objects.filter(app=app_id)  # by the clock that dates hands
        if earlier.filter(started_at__gt=now - timedelta(days=1)).count() >= MAX_PER_DAY:
            raise ServiceError("season_limit", max=MAX_PER_DAY)
        # What these have yet to do would be overwritten, or would carry chips into the new season.
        earlier.filter(UNFINISHED).update(stopped_at=now)
        Bonus.objects.filter(UNFINISHED, app=app_id).update(stopped_at=now)
        earlier.filter(ended_at=None).update(ended_at=now)
        audience = {} if bankroll is None else rollouts.audience(app_id)
        season = Season(app=app, actor=actor, name=name, bankroll=bankroll, started_at=now, **audience)
        season.applied_at = None if season.players else now
        season.save()
        if actor:
            amount = "" if bankroll is None else f", with bankrolls of {format_money(bankroll)}"
            log_action(actor.pk, Season, season.pk, f"Started a season for {app or 'the public'}{amount}", name=name)
    return season


def set_bankrolls(season: Season, balances: dict[int, int]) -> None:
    """Bring locked bankrolls to the season's amount, unless that was done. Their players have nothing in play."""
    players = not_yet_set(season, balances).only("username")
    amounts = {player: (season.bankroll or 0) - balances[player.pk] for player in players}
    rollouts.adjust_all(season, balances, amounts, reason=f"New season: {season.name}", event_kind="season")
    Account.objects.filter(player__in=[player.pk for player in amounts]).update(season=season.pk)
