"""Whether a player may put more at risk: by their own limits, and by the operator's cap on winning from others."""

from typing import Any, Self

from django.db.models import Q, QuerySet, Sum

from accounts.models import App, Limits, Player, Policy
from accounts.players.services.limits import limits_of
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.money import format_money
from blackjack_api.values.times import format_instant
from tables.engine import seating
from tables.engine.flow import advance
from tables.engine.state import DEALER, State
from tables.engine.variant import GameStep
from tables.engine.variants import VARIANTS
from tables.models import DAY, QUARTER_HOUR, PeriodStatistics, Seat
from tables.models.policies import AT_LEDGER_TABLE, AT_POOL
from tables.play.store.states import Snapshot
from tables.play.store.totals import totals

_WINDOWS = {"loss_per_day": (DAY, "24 hours"), "loss_per_week": (7 * DAY, "7 days")}


def _unsaved_net(game: GameStep[Any], player: int) -> int:
    """Return the player's net from this change's payments, which are not in the stored statistics yet."""
    return sum(each.amount * ((each.player == player) - (each.dealer == player)) for each in game.payments)


def require_no_break(limits: Limits) -> None:
    if until := limits.break_until:
        raise ServiceError("on_a_break", until=format_instant(until))


class Allowance:
    """What a player's own limits still let them risk. `unsaved_net` is not in the stored statistics yet."""

    def __init__(self, state: State[Any], now: int, player: int, unsaved_net: int = 0) -> None:
        self._player, self._now = player, now
        self._limits: Limits = limits_of(player, now)
        require_no_break(self._limits)
        # Read live bets before the totals: one that is settled in between then counts twice instead of being missed.
        elsewhere = Seat.objects.filter(AT_LEDGER_TABLE, player=player).exclude(table=state.id)
        here = [(seat.number, seat.stake, seat.bet, None) for seat in state.seats_of(player)]
        seats = [*elsewhere.values_list("number", "stake", "bet", "table__tournament"), *here]
        # A dealer's whole stake is at risk, and so is the stake at a tournament's pool, which is the fee.
        live = sum(bet + (stake if number == DEALER or pool_of else 0) for number, stake, bet, pool_of in seats)
        self._loss_left = {
            name: limit + totals(player, now - window + 1)["net"] + unsaved_net - live
            for name, (window, _) in _WINDOWS.items()
            if (limit := getattr(self._limits, name))
        }

    @classmethod
    def locked(cls, game: GameStep[Any], player: int) -> Self:
        """Read the allowance under the bankroll's lock, so that bets at two tables cannot both use it."""
        game.bankroll(player)
        return cls(game.state, game.now, player, _unsaved_net(game, player))

    def room(self) -> int | None:
        """Return the largest total bet that the limits allow, or None if there is no limit."""
        most = self._limits.max_bet
        return min([*self._loss_left.values(), *([most] if most else [])], default=None)

    def require_bet(self, amount: int) -> None:
        if (most := self._limits.max_bet) and amount > most:
            if raised := self._limits.pending.get("max_bet"):
                raise ServiceError("own_max_bet_until", max=format_money(most), until=format_instant(raised[1]))
            raise ServiceError("own_max_bet", max=format_money(most))
        self.require_risk(amount)

    def require_risk(self, amount: int) -> None:
        for name, room in self._loss_left.items():
            if amount > room:
                params: dict[str, Any] = {
                    "limit": name,
                    "period": _WINDOWS[name][1],
                    "left": format_money(max(room, 0)),
                }
                params["max"] = format_money(getattr(self._limits, name))
                if until := self._lifts_at(name, amount - room):
                    raise ServiceError("loss_limit_until", until=format_instant(until), **params)
                raise ServiceError("loss_limit", **params)

    def _lifts_at(self, name: str, shortfall: int) -> int | None:
        window = _WINDOWS[name][0]
        recent = PeriodStatistics.objects.filter(
            player=self._player, span=QUARTER_HOUR, start__gt=self._now - window - QUARTER_HOUR
        )
        for start, net in recent.values_list("start").annotate(Sum("net")).order_by("start"):
            shortfall += net
            if shortfall <= 0:
                return int(start + QUARTER_HOUR + window)
        return None


def own_bet_limit(snapshot: Snapshot, player: Player | None, game: GameStep[Any] | None = None) -> int | None:
    """Return the most that a player's own limits let them bet now, or None. `game` is a change not yet saved."""
    _, state, now = snapshot
    if not (player and player.has_limits and state.policies.chips.in_ledger) or state.in_round:
        return None
    try:
        return Allowance(state, now, player.pk, _unsaved_net(game, player.pk) if game else 0).room()
    except ServiceError:  # they are on a break
        return 0


def daily_cap(app_id: int | None) -> int:
    return Policy.in_app(App.objects.get(pk=app_id) if app_id else None).daily_cap


def results_between_players(now: int) -> QuerySet[PeriodStatistics]:
    """Select today's sums that count towards the cap: those of tournaments, and of games that a player deals."""
    player_dealt = Q(table__variant__in=[name for name, variant in VARIANTS.items() if variant.player_deals])
    return PeriodStatistics.objects.filter(player_dealt | AT_POOL, span=DAY, start=now - now % DAY)


def _reached_cap(game: GameStep[Any], player: int) -> int | None:
    """Return the daily cap on winnings from other players, if it applies here and the player has reached it."""
    if not (game.variant.player_deals and game.state.policies.chips.in_ledger):
        return None
    cap = daily_cap(game.state.app)
    won = results_between_players(game.now).filter(player=player).aggregate(won=Sum("net", default=0))["won"]
    return cap if won + _unsaved_net(game, player) >= cap else None


def require_under_cap(game: GameStep[Any], player: int) -> None:
    if (cap := _reached_cap(game, player)) is not None:
        raise ServiceError("daily_cap", max=format_money(cap), until=format_instant(game.now - game.now % DAY + DAY))


def _may_deal(game: GameStep[Any], player: int) -> bool:
    try:
        require_under_cap(game, player)
        if Player.objects.filter(pk=player, has_limits=True).exists():
            Allowance.locked(game, player).require_risk(0)  # the stake counts as a live bet already
    except ServiceError:
        return False
    return True


def unseat_dealer_over_limit(game: GameStep[Any]) -> None:
    """Unseat a dealer who has reached the cap or their own limits. Dealers place no bet that could be checked."""
    state = game.state
    while (dealer := state.dealer_seat) and state.policies.chips.in_ledger and not state.in_round:
        if _may_deal(game, dealer.player):
            return
        seating.unseat(game, dealer, "removed")
        advance(game)
