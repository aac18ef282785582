"""Joins, bets and top-ups, checked against the player's limits. The limits never restrict a hand in play."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Literal

from accounts.models import Limits, Player
from accounts.players.services.limits import limits_of, set_limits
from blackjack_api.values.errors import ServiceError
from tables.engine import betting, commands, management
from tables.engine.state import QueueEntry, State
from tables.engine.variant import GameStep
from tables.play.services.allowance import Allowance, require_no_break, require_under_cap
from tables.play.services.changes import change_table
from tables.play.services.presence import queue_entry_for, tables_with
from tables.play.services.season_change import require_in_season


def _allowance(game: GameStep[Any], player: Player) -> Allowance | None:
    require_under_cap(game, player.pk)
    return Allowance.locked(game, player.pk) if player.has_limits and game.state.policies.chips.in_ledger else None


def join(game: GameStep[Any], player: Player, entry: QueueEntry, seat: int | None, invite: str | None = None) -> None:
    require_in_season(game.state, player)
    allowance = _allowance(game, player)
    commands.join(game, entry, seat, invite)
    if allowance and entry.dealer:
        if game.state.queue_entry(player.pk):  # fix the stake now, since limits are not checked when they are seated
            entry.buy_in = entry.buy_in or betting.least_dealer_stake(game.variant, game.state)
        stakes = [own.stake for own in game.state.seats_of(player.pk)]
        allowance.require_risk(sum(stakes) or entry.buy_in or 0)


def top_up(game: GameStep[Any], player: Player, amount: int, seat: int | None = None) -> None:
    require_in_season(game.state, player)
    commands.top_up(game, player.pk, amount, seat)
    state = game.state
    if (dealer := state.dealer_seat) and dealer.player == player.pk:
        if allowance := _allowance(game, player):
            allowance.require_risk(amount)
    elif player.has_limits and state.policies.chips.in_ledger and not _has_open_hand(state, player.pk):
        require_no_break(limits_of(player.pk, game.now))


def _has_open_hand(state: State[Any], player: int) -> bool:
    hands = (hand for seat in state.seats_of(player) for hand in seat.hands)
    return state.in_round and any(hand.status in ("waiting", "playing") for hand in hands)


def bet(
    game: GameStep[Any],
    player: Player,
    amount: int | Literal["max", "again"],
    seat: int | None = None,
    round: int | None = None,  # the round that the caller last saw
    client_seed: str | None = None,
    **extras: Any,
) -> None:
    require_in_season(game.state, player)
    allowance, earlier = _allowance(game, player), len(game.stakings)
    if game.state.policies.seating.by_bet and not game.state.seats_of(player.pk):
        commands.drop_in(game, queue_entry_for(player), seat, round)
    if client_seed is not None:
        commands.set_client_seed(game, player.pk, client_seed)
    if amount == "again":
        commands.again(game, player.pk, round)
    else:
        commands.bet(game, player.pk, amount, seat, round, room=allowance.room() if allowance else None, **extras)
    if allowance:  # checked last, so that a bet which breaks the table's rules gets that error instead
        allowance.require_bet(game.stakings[earlier].amount)


def change_limits(player: Player, changes: Mapping[str, int | None]) -> Limits:
    limits = set_limits(player, changes)

    def remove_if_on_break(game: GameStep[Any]) -> None:
        """Remove a dealer or queued player who is on a break. Every change checks a dealer's loss limits anyway."""
        is_dealer = (dealer := game.state.dealer_seat) and dealer.player == player.pk
        if limits.break_until and (is_dealer or game.state.queue_entry(player.pk)):
            management.remove_player(game, player.username, plays_on=True)

    for table in tables_with(player) if player.has_limits else ():
        if table.policies.chips.in_ledger:
            with suppress(ServiceError):
                change_table(table.pk, remove_if_on_break)
    return limits
