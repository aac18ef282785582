"""A table and its events as one caller may see them. The engine marks what is hidden, and from whom."""

from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from blackjack_api.values.money import format_money, format_optional
from blackjack_api.values.times import format_datetime, format_instant
from blackjack_api.values.views import DealerView, SeatView, TableSummary, TableView, You
from tables.engine.cards import count
from tables.engine.commands import offer_to
from tables.engine.legality import move_options
from tables.engine.standings import progress
from tables.engine.state import Seat, State, insurance_view
from tables.models import Table
from tables.play.store.states import LoggedEvent, Snapshot, state_of


def table_view(
    snapshot: Snapshot, viewer: int | None, room: int | None = None, *, is_outsider: bool = False
) -> TableView:
    """Build the view for a player, or for a spectator (None). `room` is what the player's own limits let them bet.

    An outsider belongs to another tenant than the table, and may only watch.
    """
    return personal_view(public_view(snapshot), snapshot, viewer, room, is_outsider=is_outsider)


def personal_view(
    public: TableView, snapshot: Snapshot, viewer: int | None, room: int | None, *, is_outsider: bool
) -> TableView:
    """Return a copy of the snapshot's public view with what only this viewer may see. The two share all the rest."""
    if viewer is None:
        return public
    state = snapshot.state
    view = replace(public, you=_you(snapshot, viewer, room, is_outsider))
    if any(hand.hidden for seat in state.seats_of(viewer) for hand in seat.hands):
        view.seats = [
            _seat(seat, as_owner=True) if seat.player == viewer else shown
            for seat, shown in zip(state.seats, public.seats, strict=True)
        ]
    if state.membership and viewer == state.owner:
        view.invite = state.membership.invite
    return view


def public_view(snapshot: Snapshot) -> TableView:
    variant, state, now = snapshot
    policies = state.policies
    return TableView(
        id=state.id,
        name=state.name,
        variant=variant.name,
        status=state.status,
        practice=not policies.chips.in_ledger,
        hot_seat=policies.seating.owner_plays_all,
        version=state.version,
        round=state.round,
        phase=state.phase,
        deadline=None if state.shown_deadline is None else format_instant(state.shown_deadline),
        server_time=format_instant(now),
        rules=state.rules,
        pending_rules=state.pending_rules,
        dealer=_dealer(state),
        seats=[_seat(seat, as_owner=False) for seat in state.seats],
        turn=state.turn,
        queue=[entry.name for entry in state.queue],
        you=None,
        shoe=state.shoe.view(),
        queue_display_names=[entry.display_name or entry.name for entry in state.queue],
        private=policies.access.by_invite,
        solo=policies.access.owner_only,
        deleted=state.deleted,
        like=state.inheritance.like if state.inheritance else None,
        external_id=state.external_id,
        group=state.group,
        own_currency=policies.chips.paid_by_app,
        whole_amounts=state.whole_amounts,
        maintenance=state.maintenance or UNSET,
        pause_message=state.why_paused or UNSET,
        void_message=state.void_message,
        tournament=progress(state.tournament, state.rules.min_cents) if state.tournament else UNSET,
    )


def table_summary(table: Table, viewer: int | None = None) -> TableSummary:
    state = state_of(table)
    activity = len(state.seats), len(state.queue), state.round, format_datetime(table.changed_at)
    is_owner, policies = viewer is not None and viewer == state.owner, state.policies
    kind = not policies.chips.in_ledger, policies.access.by_invite, table.original, is_owner
    summary = TableSummary(state.id, state.name, table.variant, state.status, state.rules, *activity, *kind)
    summary.external_id, summary.group = state.external_id, state.group
    summary.tournament = table.tournament_id or UNSET
    if viewer is not None:
        summary.seat = next((seat.number for seat in state.seats_of(viewer)), None)
        summary.queue_position = _queue_position(state, viewer)
    return summary


def _queue_position(state: State[Any], player: int) -> int | None:
    return next((place for place, each in enumerate(state.queue, 1) if each.player == player), None)


def display_name_in(result: dict[str, Any]) -> str:
    name: str = result.get("display_name", result["player"])
    return name


def event_view(event: LoggedEvent, viewer: int | None) -> dict[str, Any]:
    shown = {"id": event.number, "type": event.data["type"], "at": format_instant(event.at), **event.data}
    if "player" in shown:
        shown.setdefault("display_name", shown["player"])
    elif "results" in shown:
        shown["results"] = [each | {"display_name": display_name_in(each)} for each in shown["results"]]
    if viewer is not None:
        if event.secrets:
            shown |= event.secrets.get(viewer, {})
        if event.offers is not None:
            shown["offer"] = event.offers.get(viewer)
    return shown


def _dealer(state: State[Any]) -> DealerView:
    cards, seat = state.dealer.visible_cards() if state.dealer else [], state.dealer_seat
    total, soft = count(filter(None, cards))
    if seat is None:
        return DealerView(cards, total, soft, None, None)
    return DealerView(cards, total, soft, seat.name, format_money(seat.stake), seat.display_name or seat.name)


def _seat(seat: Seat, *, as_owner: bool) -> SeatView:
    insurance, insurance_net = insurance_view(seat.side_bets)
    return SeatView(
        seat=seat.number,
        player=seat.name,
        bot=seat.bot,
        stake=format_money(seat.stake),
        bet=format_money(seat.bet),
        last_action=seat.last_action,
        hands=[hand.view(as_owner=as_owner) for hand in seat.hands],
        insurance=insurance,
        insurance_net=insurance_net,
        leaving=seat.leaving is not None,
        display_name=seat.display_name or seat.name,
        boxes=seat.boxes,
        side_bets=[each.side_view() for each in seat.side_bets if each.name],
    )


def _you(snapshot: Snapshot, viewer: int, room: int | None, is_outsider: bool) -> You:
    variant, state, _ = snapshot
    offer = offer_to(variant, state, viewer, room, is_outsider=is_outsider)
    position = _queue_position(state, viewer)
    seat = None if offer.seat is None else state.seat(offer.seat)
    options = move_options(variant, state, seat) if seat else []
    played = seat or state.recent_player(viewer)
    last_result = played.last_result.view() if played and played.last_result else None
    chips = state.policies.chips
    bankroll = format_optional(0 if chips.from_bankroll and chips.paid_by_app else state.bankrolls.get(viewer))
    return You(
        offer.seat, position, offer.actions, offer.max_bet, last_result, viewer == state.owner, bankroll, options
    )
