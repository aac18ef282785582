"""What an operator, or a table's owner, can do to a table."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from msgspec import UNSET

from blackjack_api.values.errors import ServiceError
from blackjack_api.values.events import Renamed, TableStatus
from blackjack_api.values.money import cents_of
from tables.engine import betting, inheritance, membership, rounds, seating
from tables.engine.flow import advance, announce_settings
from tables.engine.reseeding import RestoredShoes, replace_seeds
from tables.engine.rules import CLOCKS, R, TableRules, change_rules
from tables.engine.state import DEALER, QueueEntry, Seat, State
from tables.engine.variant import GameStep, Variant

HOT_SEAT_DEALER = "Dealer"


def opening_rules(
    variant: Variant[R], changes: Mapping[str, object], players: Sequence[str] = (), dealer: str = HOT_SEAT_DEALER
) -> R:
    """Return a new table's rules: the variant's defaults with these changes.

    `players` makes it a hot-seat table, where friends share one device. Its clocks are off unless the changes set them.
    """
    defaults = variant.rules_type()
    if not players:
        return change_rules(defaults, changes)
    hot_seat_defaults = {**dict.fromkeys(CLOCKS), "seats": max(defaults.seats, len(players))}
    rules = change_rules(defaults, {**hot_seat_defaults, **changes}, hot_seat=True)
    if len(players) > rules.seats:
        raise ServiceError("too_many_players", field="players", count=len(players), max=rules.seats)
    names = [name.casefold() for name in (*players, *[dealer] * variant.player_deals)]
    if twice := [name for name in players if names.count(name.casefold()) > 1]:
        raise ServiceError("name_repeated", field="players", name=twice[0])
    return rules


def without_dealer(variant: Variant[Any], names: Sequence[str], dealer: str) -> list[str]:
    """Return the players of a hot-seat game without its named dealer, who may be listed among them."""
    if not variant.player_deals:
        raise ServiceError("house_deals", field="dealer", variant=variant.name)
    if others := [name for name in names if name.casefold() != dealer.casefold()]:
        return others
    raise ServiceError("only_a_dealer", field="players")


def seat_hot_seat_players(
    game: GameStep[Any], owner: int, names: Sequence[str], dealer: str | None = None, buy_in: int | None = None
) -> None:
    stake, game.state.dealer_is_named = buy_in or seating.PRACTICE_BUY_IN, dealer is not None
    betting.require_whole(game.state, "buy_in", stake)
    if buy_in and buy_in < game.state.rules.min_cents:
        raise ServiceError("buy_in_below_min", field="buy_in", min=game.state.rules.min_bet)
    if game.variant.player_deals:
        seating.sit(game, QueueEntry(owner, dealer or HOT_SEAT_DEALER), DEALER, stake)
    for number, name in enumerate(names, 1):
        seating.sit(game, QueueEntry(owner, name), number, stake)


def check_rules(variant: Variant[Any], state: State[Any], rules: TableRules) -> None:
    """Raise if this table cannot have these rules, although another could."""
    for name in inheritance.LIMITS:
        betting.require_whole(state, f"rules.{name}", cents_of(getattr(rules, name)))
    if rules.drop_in and (variant.player_deals or not state.policies.chips.in_ledger):
        raise ServiceError("cannot_be_drop_in", field="rules.drop_in")
    if rules.drop_in != state.rules.drop_in and (state.everyone or state.queue):
        raise ServiceError("drop_in_while_seated", field="rules.drop_in")


def changed_rules(variant: Variant[Any], state: State[Any], changes: Mapping[str, object]) -> TableRules:
    """Return the rules that a table would have next, with these changes on top of any pending ones."""
    rules: TableRules = state.pending_rules or state.rules
    if state.inheritance is None:
        wanted = change_rules(rules, changes, hot_seat=state.policies.seating.owner_plays_all)
    elif state.policies.rules.adjusts_parent:
        wanted = inheritance.with_own_rules(rules, state.inheritance, changes)
    else:
        raise ServiceError("rules_inherited", field="rules", like=state.inheritance.like or "the house")
    if state.seats and wanted.seats < state.seats[-1].number:
        raise ServiceError("seat_in_use", field="rules.seats", seat=state.seats[-1].number)
    check_rules(variant, state, wanted)
    return wanted


def _check_name_and_status(state: State[Any], name: str, status: TableStatus) -> None:
    if state.policies.rules.fixed:
        raise ServiceError("run_by_tournament")
    if state.deleted and status != "closed":
        raise ServiceError("table_deleted")
    if (inherited := state.inheritance) is None:
        return
    if state.policies.rules.mirrors_parent and (name != state.name or status not in (state.status, "closed")):
        field = "name" if name != state.name else "status"
        raise ServiceError("copy_cannot_change", field=field, like=inherited.like)
    if inherited.is_closed and status == "open":
        raise ServiceError("parent_closed", like=inherited.like)
    if inherited.is_paused and status == "open":
        raise ServiceError("original_paused", like=inherited.like)


def configure(
    game: GameStep[Any],
    name: str | None = None,
    rules: Mapping[str, object] | None = None,
    status: TableStatus | None = None,
    pause_message: str = "",
) -> None:
    state = game.state
    before = state.name, state.status, state.rules, state.pending_rules
    _check_name_and_status(state, name or state.name, status or state.status)
    if status and state.inheritance:  # a status that somebody chose outlasts the parent's pause
        state.inheritance.resumes = False
    name, status = name or state.name, status or state.status
    if rules:
        inheritance.adopt_rules(state, wanted := changed_rules(game.variant, state, rules))
        if state.inheritance:
            state.inheritance.own_rules |= {rule: getattr(wanted, rule) for rule in rules}
        if not state.policies.seating.by_bet:
            state.recent_players = []
    if status != state.status:
        state.pause_message = pause_message or UNSET
    state.name, state.status = name, status
    if (state.name, state.status, state.rules, state.pending_rules) != before:
        announce_settings(game)
        advance(game)


def adopt_currency(game: GameStep[Any], *, own_currency: bool, whole_amounts: bool) -> None:
    """Take up a change of the app's currency. The app has no players yet, so the table has no money."""
    state = game.state
    state.own_currency, state.whole_amounts = own_currency, whole_amounts
    state.rules = inheritance.with_limits(state, state.rules, state.rules.min_cents, state.rules.max_cents)
    announce_settings(game)


def delete(game: GameStep[Any]) -> None:
    """Close a table for good. A running round is played to its end."""
    state = game.state
    if not state.policies.access.deletable:
        raise ServiceError("table_not_deletable")
    if not state.deleted:
        state.deleted, state.status = True, "closed"
        announce_settings(game)
        advance(game)


def _find_by_name(state: State[Any], name: str) -> QueueEntry | Seat:
    present: list[QueueEntry | Seat] = [*state.queue, *state.everyone]
    for each in present:
        if each.name.casefold() == name.casefold():
            return each
    raise ServiceError("player_not_here", name=name)


def remove_player(game: GameStep[Any], name: str, *, plays_on: bool = False) -> None:
    """Take a player, by username, from a seat or the queue. A live hand is settled first: stood, or played on."""
    found = _find_by_name(game.state, name)
    if isinstance(found, QueueEntry):
        seating.dequeue(game, found, "removed")
    elif game.state.policies.seating.permanent:
        while game.state.in_round:
            game.variant.play_for(game, found)
    else:
        seating.unseat(game, found, "removed", plays_on=plays_on)
    advance(game)


def remove_for_season(game: GameStep[Any], players: Collection[int]) -> None:
    """Remove these players together, so that none is dealt in or seated while the others go. A round is played out."""
    for entry in [each for each in game.state.queue if each.player in players]:
        seating.dequeue(game, entry, "removed", new_season=True)
    for seat in [each for each in game.state.everyone if each.player in players]:
        seat.new_season = True
        seating.unseat(game, seat, "removed", plays_on=True)
    advance(game)


def kick(game: GameStep[Any], name: str, by: int | None, new_invite: str) -> None:
    """Remove a player, who may finish their round. At a private table, this also works on an absent member."""
    state = game.state
    if state.policies.seating.permanent:
        raise ServiceError("cannot_kick_owner")
    members = state.membership.members if state.membership else {}
    member = next((player for player, known in members.items() if known.casefold() == name.casefold()), None)
    if (player := member or _find_by_name(state, name).player) == by:
        raise ServiceError("cannot_kick_self", field="player")
    membership.expel(game, player, new_invite)
    if state.seats_of(player) or state.queue_entry(player):
        remove_player(game, name, plays_on=True)


def change_username(game: GameStep[Any], player: int, username: str, shown: str) -> None:
    """Give a player's seat and membership their new username. Clients know a queue only by name, so they leave that."""
    state = game.state
    if state.membership and player in state.membership.members:
        state.membership.members[player] = username
    if entry := state.queue_entry(player):
        seating.dequeue(game, entry, "removed")
    for seat in [] if state.policies.seating.owner_plays_all else state.seats_of(player):
        seat.name, seat.display_name = username, "" if shown == username else shown
        game.emit(Renamed(seat.number, username, shown))


def stop_contest(game: GameStep[Any]) -> None:
    """End play at a tournament's table now. Open hands stand."""
    state = game.state
    assert state.tournament
    if not state.tournament.is_over:
        state.tournament.stopped = True
        while state.in_round:
            game.variant.play_for(game, state.seat(state.awaited[0]))
        advance(game)


def order_new_shoe(game: GameStep[Any]) -> None:
    game.state.new_shoe_wanted = True
    advance(game)


def void(game: GameStep[Any], number: int | None = None, by: int | None = None, message: str = "") -> None:
    """Cancel the running round and refund its bets. Passing its number makes sure that it is not a later one."""
    state = game.state
    if number is not None and (number != state.round or not state.in_round):
        raise ServiceError("round_not_running", round=number)
    if not state.in_round:
        raise ServiceError("no_round_to_void")
    if by is not None and any(map(state.is_playing, state.seats_of(by))):
        raise ServiceError("cannot_void_own_round")
    state.void_message = message or UNSET
    rounds.void_round(game)
    advance(game)


def reseed(game: GameStep[Any], shoes: RestoredShoes) -> None:
    """Replace the seeds and void the round after a restore: play after the backup may have revealed their secrets."""
    replace_seeds(game, shoes)
    if game.state.in_round:
        void(game)
