"""What a pit boss can do to a table."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms

from blackjack_api.core.action_log import LoggedAction
from blackjack_api.core.admin.actions import IN_ADDRESS, Action, ReasonForm
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.events import TableStatus
from blackjack_api.values.money import format_money
from blackjack_api.values.scalars import quote
from tables.engine import management
from tables.engine.variant import GameStep
from tables.models import Table
from tables.play.services.staff import operate
from tables.play.store.parent_tables import parent_of
from tables.play.store.states import state_of

_DISABLE_INSTEAD = "Its player could not reopen their own table. To keep them from playing, disable them."
_NOT_FOR = {
    ("own", "pause"): _DISABLE_INSTEAD,
    ("own", "close"): _DISABLE_INSTEAD,
    ("own", "new-shoe"): "An own table has a fresh shoe for each round.",
    ("own", "unseat"): "Nobody can be unseated from their own table.",
    ("copy", "pause"): "A copy pauses with its original.",
    ("copy", "resume"): "A copy resumes with its original, and a closed one opens again for the next crowd.",
}
_ALSO = {
    ("listed", "paused"): "Its copies pause too. Private and own tables that follow it play on.",
    (
        "listed",
        "closed",
    ): "Its copies close too, private tables that follow it pause, and own tables change their game.",
    ("copy", "closed"): "It opens again for the next crowd.",
    ("private", "paused"): "Its owner can resume it.",
    ("private", "closed"): "Its owner can reopen it.",
}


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
    round = forms.IntegerField(widget=IN_ADDRESS)

    def __init__(self, subject: Table, *args: Any, **kwargs: Any) -> None:
        super().__init__(subject, *args, **kwargs)
        state, number = state_of(subject), str(self["round"].value())
        if state.in_round and number == str(state.round):
            bets = ", ".join(f"{seat.name} {format_money(seat.bet)}" for seat in state.seats if seat.hands)
            self.situation = f"This voids round {number}, with these bets at risk: {bets}."
        else:
            self.situation = f"This form is for round {quote(number)}, which is not running."


class StatusForm(ReasonForm):
    was = forms.CharField(widget=IN_ADDRESS)
    becomes: TableStatus

    def __init__(self, subject: Table, *args: Any, **kwargs: Any) -> None:
        super().__init__(subject, *args, **kwargs)
        self.situation = f"The table is {subject.status}."
        self.afterword = _ALSO.get((subject.policies.kind, self.becomes), "")


def _ruled_out(action: str, table: Table) -> str | None:
    if action == "discard" and not table.policies.access.deletable:
        return "Only a private table, a practice table or an app's listed one can be deleted with its history."
    if table.deleted and action not in ("void", "unseat"):  # its last round may still be running
        return "This table was deleted, so it stays closed."
    if action == "resume" and table.policies.rules.adjusts_parent:
        original = parent_of(state_of(table))
        if original is None or original.status == "closed":
            return f"This table has the game of {table.original}, which is closed."
    return _NOT_FOR.get((table.policies.kind, action))


def _set_status(game: GameStep[Any], was: str, *, status: TableStatus) -> None:
    if game.state.status != was:
        raise ServiceError("status_changed", status=game.state.status)
    management.configure(game, status=status)


def _status_action(name: str, consequence: str, logged_as: str, status: TableStatus, **options: Any) -> Action:
    """Bound to the status that the operator saw, so that an old form cannot reopen a table."""
    options.setdefault("applies", lambda table: table.status != status)
    options.setdefault("why_not", f"The table is already {status}.")
    return _action(
        name,
        name.capitalize(),
        consequence,
        logged_as,
        partial(_set_status, status=status),
        form=type("StatusForm", (StatusForm,), {"becomes": status}),
        bound_to=lambda table: {"was": table.status},
        **options,
    )


def _action(
    name: str,
    label: str,
    consequence: str,
    logged_as: str,
    command: Callable[..., object],
    *,
    takes_actor: bool = False,
    **options: Any,
) -> Action:
    """`command` gets the game and the form's values besides the reason, and if it `takes_actor`, their id as `by`.

    `logged_as` may name the form's values.
    """

    def perform(actor: Any, table: Table, values: dict[str, Any]) -> None:
        details = {field: value for field, value in values.items() if field != "reason"}

        def run(game: GameStep[Any]) -> None:
            command(game, *details.values(), **{"by": actor.pk} if takes_actor else {})

        what = LoggedAction(logged_as, details["player"]) if "player" in details else logged_as.format(**details)
        operate(table.pk, run, actor=actor.pk, what=what, reason=values["reason"])

    options.setdefault("permission", "tables.change_table")
    return Action(name, label, consequence, perform=perform, ruled_out=partial(_ruled_out, name), **options)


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
        takes_actor=True,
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
    _action(
        "discard",  # Django has "delete", for a table without a history
        "Delete",
        "The running round finishes. Then everyone is unseated with their stake, and the table leaves the players'"
        " lists. Its history stays. This cannot be undone.",
        "Deleted",
        management.delete,
        permission="tables.delete_table",
        drastic=True,
    ),
)
