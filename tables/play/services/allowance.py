"""Whether a player may put more at risk: by their own limits, and by the operator's cap on winning from others."""

from typing import Any, Self

from django.db.models import Sum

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
from tables.models.policies import AT_LEDGER_TABLE
from tables.play.store.states import Snapshot
from tables.play.store.totals import totals

_WINDOWS = {"loss_per_day": (DAY, "24 hours"), "loss_per_week": (7 * DAY, "7 days")}


def _just_won(game: GameStep[Any], player: int) -> int:
    """In this very change, whose payments are not in the stored sums yet."""
    return sum(each.amount * ((each.player == player) - (each.dealer == player)) for each in game.payments)


def require_no_break(limits: Limits) -> None:
    if until := limits.break_until:
        raise ServiceError("on_a_break", until=format_instant(until))


class Allowance:
    """What a player's own limits leave them at one instant. `just_won` is not in the stored sums yet."""

    def __init__(self, state: State[Any], now: int, player: int, just_won: int = 0) -> None:
        self._player, self._now = player, now
        self._limits: Limits = limits_of(player, now)
        require_no_break(self._limits)
        # Live bets first: one that is settled meanwhile then counts twice, and never not at all.
        elsewhere = Seat.objects.filter(AT_LEDGER_TABLE, player=player).exclude(table=state.id)
        here = [(seat.number, seat.stake, seat.bet) for seat in state.seats_of(player)]
        seats = [*elsewhere.values_list("number", "stake", "bet"), *here]
        live = sum(bet + stake * (number == DEALER) for number, stake, bet in seats)
        self._rooms = {
            name: limit + totals(player, now - window + 1)["net"] + just_won - live
            for name, (window, _) in _WINDOWS.items()
            if (limit := getattr(self._limits, name))
        }

    @classmethod
    def locked(cls, game: GameStep[Any], player: int) -> Self:
        """Read it under the lock on the bankroll, so that bets at two tables cannot both take the same room."""
        game.bankroll(player)
        return cls(game.state, game.now, player, _just_won(game, player))

    def room(self) -> int | None:
        """The most that a bet may come to, if anything limits it."""
        most = self._limits.max_bet
        return min([*self._rooms.values(), *([most] if most else [])], default=None)

    def require_bet(self, amount: int) -> None:
        if (most := self._limits.max_bet) and amount > most:
            if raised := self._limits.pending.get("max_bet"):
                raise ServiceError("own_max_bet_until", max=format_money(most), until=format_instant(raised[1]))
            raise ServiceError("own_max_bet", max=format_money(most))
        self.require_risk(amount)

    def require_risk(self, amount: int) -> None:
        for name, room in self._rooms.items():
            if amount > room:
                about: dict[str, Any] = {"limit": name, "period": _WINDOWS[name][1], "left": format_money(max(room, 0))}
                about["max"] = format_money(getattr(self._limits, name))
                if until := self._when_it_lifts(name, amount - room):
                    raise ServiceError("loss_limit_until", until=format_instant(until), **about)
                raise ServiceError("loss_limit", **about)

    def _when_it_lifts(self, name: str, short: int) -> int | None:
        window = _WINDOWS[name][0]
        recent = PeriodStatistics.objects.filter(
            player=self._player, span=QUARTER_HOUR, start__gt=self._now - window - QUARTER_HOUR
        )
        for start, net in recent.values_list("start").annotate(Sum("net")).order_by("start"):
            short += net
            if short <= 0:
                return int(start + QUARTER_HOUR + window)
        return None


def room_for_bet(snapshot: Snapshot, player: Player | None, game: GameStep[Any] | None = None) -> int | None:
    """The most that a player's own limits let them bet now, if they have any. `game` is a change not yet saved."""
    _, state, now = snapshot
    if not (player and player.has_limits and state.policies.chips.in_ledger) or state.in_round:
        return None
    try:
        return Allowance(state, now, player.pk, _just_won(game, player.pk) if game else 0).room()
    except ServiceError:  # they are on a break
        return 0


def _capped(game: GameStep[Any], player: int) -> int | None:
    """The cap, if the player has reached it today and it matters at this table."""
    if not (game.variant.player_deals and game.state.policies.chips.in_ledger):
        return None
    cap = Policy.in_app(App.objects.get(pk=game.state.app) if game.state.app else None).daily_cap
    between_players = [name for name, variant in VARIANTS.items() if variant.player_deals]
    today = PeriodStatistics.objects.filter(player=player, span=DAY, start=game.now - game.now % DAY)
    won = today.filter(table__variant__in=between_players).aggregate(won=Sum("net", default=0))["won"]
    return cap if won + _just_won(game, player) >= cap else None


def require_under_cap(game: GameStep[Any], player: int) -> None:
    if (cap := _capped(game, player)) is not None:
        raise ServiceError("daily_cap", max=format_money(cap))


def _may_deal(game: GameStep[Any], player: int) -> bool:
    try:
        require_under_cap(game, player)
        if Player.objects.filter(pk=player, has_limits=True).exists():
            Allowance.locked(game, player).require_risk(0)  # the stake counts as a live bet already
    except ServiceError:
        return False
    return True


def unseat_dealer_over_limit(game: GameStep[Any]) -> None:
    """A dealer places no bet that could be refused, so the cap and their own limits are checked before each deal."""
    state = game.state
    while (dealer := state.dealer_seat) and state.policies.chips.in_ledger and not state.in_round:
        if _may_deal(game, dealer.player):
            return
        seating.unseat(game, dealer, "removed")
        advance(game)
