"""Whether a player may put more at risk: by their own limits, and by the operator's cap on winning from others."""

from typing import Any

from django.db.models import Sum

from accounts.models import App, Limits, Player, Policy
from accounts.players.services.limits import limits_of
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.money import format_money
from blackjack_api.values.times import format_instant
from tables.engine import seating
from tables.engine.flow import advance
from tables.engine.state import DEALER
from tables.engine.variant import GameStep
from tables.engine.variants import VARIANTS
from tables.models import DAY, QUARTER_HOUR, PeriodStatistics, Seat
from tables.play.store.totals import totals

_WINDOWS = {"loss_per_day": (DAY, "24 hours"), "loss_per_week": (7 * DAY, "7 days")}


def _just_won(game: GameStep[Any], player: int) -> int:
    """In this very change, whose payments are not in the stored sums yet."""
    return sum(each.amount * ((each.player == player) - (each.dealer == player)) for each in game.payments)


def require_no_break(limits: Limits) -> None:
    if until := limits.break_until:
        raise ServiceError("limit_reached", f"You are on a break until {format_instant(until)}.")


class Allowance:
    """Read under the lock on the bankroll, so that bets at two tables cannot both take the same room."""

    def __init__(self, game: GameStep[Any], player: int) -> None:
        game.bankroll(player)
        self._player, self._now = player, game.now
        self._limits: Limits = limits_of(player, game.now)
        require_no_break(self._limits)
        # Live bets first: one that is settled meanwhile then counts twice, and never not at all.
        elsewhere = Seat.objects.filter(player=player, table__practice=False).exclude(table=game.state.id)
        here = [(seat.number, seat.stake, seat.bet) for seat in game.state.seats_of(player)]
        seats = [*elsewhere.values_list("number", "stake", "bet"), *here]
        live = sum(bet + stake * (number == DEALER) for number, stake, bet in seats)
        self._rooms = {
            name: limit + totals(player, game.now - window + 1)["net"] + _just_won(game, player) - live
            for name, (window, _) in _WINDOWS.items()
            if (limit := getattr(self._limits, name))
        }

    def room(self) -> int | None:
        """The most that a bet may come to, if anything limits it."""
        most = self._limits.max_bet
        return min([*self._rooms.values(), *([most] if most else [])], default=None)

    def require_bet(self, amount: int) -> None:
        if (most := self._limits.max_bet) and amount > most:
            lifts = self._limits.pending.get("max_bet")
            until = f" until {format_instant(lifts[1])}" if lifts else ", and raising it takes 24 hours"
            raise ServiceError("limit_reached", f"Your max_bet is {format_money(most)}{until}.")
        self.require_risk(amount)

    def require_risk(self, amount: int) -> None:
        for name, room in self._rooms.items():
            if amount > room:
                limit = f"Your {name} is {format_money(getattr(self._limits, name))} in {_WINDOWS[name][1]}"
                left = f"which leaves {format_money(max(room, 0))} with your live bets"
                raise ServiceError("limit_reached", f"{limit}, {left}. {self._when_it_lifts(name, amount - room)}")

    def _when_it_lifts(self, name: str, short: int) -> str:
        window = _WINDOWS[name][0]
        recent = PeriodStatistics.objects.filter(
            player=self._player, span=QUARTER_HOUR, start__gt=self._now - window - QUARTER_HOUR
        )
        for start, net in recent.values_list("start").annotate(Sum("net")).order_by("start"):
            short += net
            if short <= 0:
                return f"It lifts enough for this by {format_instant(start + QUARTER_HOUR + window)}."
        return "This much fits only under a higher limit, which takes 24 hours, or once your live bets are won."


def _capped(game: GameStep[Any], player: int) -> int | None:
    """The cap, if the player has reached it today and it matters at this table."""
    if game.state.practice or not game.variant.player_deals:
        return None
    cap = Policy.in_app(App.objects.get(pk=game.state.app) if game.state.app else None).daily_cap
    between_players = [name for name, variant in VARIANTS.items() if variant.player_deals]
    today = PeriodStatistics.objects.filter(player=player, span=DAY, start=game.now - game.now % DAY)
    won = today.filter(table__variant__in=between_players).aggregate(won=Sum("net", default=0))["won"]
    return cap if won + _just_won(game, player) >= cap else None


def require_under_cap(game: GameStep[Any], player: int) -> None:
    if (cap := _capped(game, player)) is not None:
        raise ServiceError(
            "limit_reached",
            f"You have won {format_money(cap)} from other players today, which is the cap. It lifts at 00:00 UTC.",
        )


def _may_deal(game: GameStep[Any], player: int) -> bool:
    try:
        require_under_cap(game, player)
        if Player.objects.filter(pk=player, has_limits=True).exists():
            Allowance(game, player).require_risk(0)  # the stake counts as a live bet already
    except ServiceError:
        return False
    return True


def unseat_dealer_over_limit(game: GameStep[Any]) -> None:
    """A dealer places no bet that could be refused, so the cap and their own limits are checked before each deal."""
    state = game.state
    while (dealer := state.dealer_seat) and not (state.in_round or state.practice or _may_deal(game, dealer.player)):
        seating.unseat(game, dealer, "removed")
        advance(game)
