"""What a pit boss can do to a table."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms

from blackjack_api.admin.actions import Action, ReasonForm
from blackjack_api.values.money import format_money
from blackjack_api.values.refusals import Refusal
from blackjack_api.values.scalars import quote
from tables.engine import management
from tables.engine.events import TableStatus
from tables.engine.variant import GameStep
from tables.models import Table
from tables.services.operations import operate
from tables.store.states import state_of

_IN_ADDRESS = forms.HiddenInput({"data-in-address": True})  # so that it holds after Back and Reload too


class PlayerForm(ReasonForm):
    player = forms.ChoiceField(error_messages={"invalid_choice": "That player is no longer at this table."})
    field_order = ["player", "reason"]

    def __init__(self, subject: Table, *args: Any, **kwargs: Any) -> None:
        super().__init__(subject, *args, **kwargs)
        state = state_of(subject)
        seated = [
            (seat.name, f"{seat.name} ({f'seat {seat.number}' if seat.number else 'dealer'})")
            for seat in state.everyone
        ]
        queued = [(each.name, f"{each.name} (queue)") for each in state.queue]
        self.fields["player"].choices = [("", "Choose a player"), *seated, *queued]  # type: ignore[attr-defined]


class RoundForm(ReasonForm):
    round = forms.IntegerField(widget=_IN_ADDRESS)

    def __init__(self, subject: Table, *args: Any, **kwargs: Any) -> None:
        super().__init__(subject, *args, **kwargs)
        state, number = state_of(subject), str(self["round"].value())
        if state.in_round and number == str(state.round):
            bets = ", ".join(f"{seat.name} {format_money(seat.bet)}" for seat in state.seats if seat.hands)
            self.situation = f"This voids round {number}, with these bets at risk: {bets}."
        else:
            self.situation = f"This form is for round {quote(number)}, which is not running."


class StatusForm(ReasonForm):
    was = forms.CharField(widget=_IN_ADDRESS)

    def __init__(self, subject: Table, *args: Any, **kwargs: Any) -> None:
        super().__init__(subject, *args, **kwargs)
        self.situation = f"The table is {subject.status}."


def _set_status(game: GameStep[Any], was: str, *, status: TableStatus) -> None:
    if game.state.status != was:
        changed = f"The table has become {game.state.status} since this form was opened, so nothing was done."
        raise Refusal("stale_turn", changed)
    management.configure(game, status=status)


def _status_action(name: str, consequence: str, logged_as: str, status: TableStatus, **options: Any) -> Action:
    """Bound to the status that the operator saw, so that an old form cannot reopen a table."""
    options.setdefault("applies", lambda table: table.status != status)
    return _action(
        name,
        name.capitalize(),
        consequence,
        logged_as,
        partial(_set_status, status=status),
        form=StatusForm,
        bound_to=lambda table: {"was": table.status},
        **{"why_not": f"The table is already {status}."} | options,
    )


def _action(
    name: str, label: str, consequence: str, logged_as: str, command: Callable[..., object], **options: Any
) -> Action:
    """`command` gets the game and the form's values besides the reason; `logged_as` may name those values."""

    def perform(actor: Any, table: Table, values: dict[str, Any]) -> None:
        details = {field: value for field, value in values.items() if field != "reason"}

        def run(game: GameStep[Any]) -> None:
            command(game, *details.values())

        operate(table.pk, run, actor=actor.pk, what=logged_as.format(**details), reason=values["reason"])

    return Action(name, label, consequence, "tables.change_table", perform, **options)


TABLE_ACTIONS = (
    _status_action(
        "pause",
        "The running round finishes and undealt bets go back. Players keep their seats, and nobody can join or bet.",
        "Paused",
        "paused",
        applies=lambda table: table.status == "open",
        why_not="Only an open table can be paused.",
    ),
    _status_action("resume", "It will take joins and bets again.", "Resumed", "open"),
    _action(
        "new-shoe",
        "New shoe",
        "The shoe is retired before the next round, and its seed becomes public.",
        "Ordered a new shoe",
        management.order_new_shoe,
    ),
    _action(
        "unseat",
        "Unseat a player",
        "A live hand stands and is settled as usual. The stake then returns to the player's bankroll.",
        "Unseated {player}",
        management.remove_player,
        form=PlayerForm,
        applies=lambda table: bool((state := state_of(table)).everyone or state.queue),
        why_not="Nobody is seated or in the queue.",
        drastic=True,
    ),
    _action(
        "void",
        "Void the round",
        "Every bet in the running round goes back, lost ones and insurance too. This cannot be undone.",
        "Voided round {round}",
        management.void,
        form=RoundForm,
        applies=lambda table: state_of(table).in_round,
        why_not="No round is running.",
        bound_to=lambda table: {"round": state_of(table).round},
        drastic=True,
    ),
    _status_action(
        "close",
        "The running round finishes. Then everyone is unseated with their stake, and the queue is emptied.",
        "Closed",
        "closed",
        drastic=True,
    ),
)
