"""The admin's actions on a table: pause, resume, new shoe, unseat, void, close and delete."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms

from blackjack_api.core.action_log import LoggedAction, with_message
from blackjack_api.core.admin.actions import IN_ADDRESS, Action, ReasonForm, message_field
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.events import TableStatus
from blackjack_api.values.scalars import quote
from tables.engine import management
from tables.engine.variant import GameStep
from tables.lobby.admin.followers import effects_of_ending
from tables.lobby.admin.void import void_effects
from tables.lobby.services.followers import forget_usual_table
from tables.models import Table
from tables.play.services.staff import change_table_as_staff
from tables.play.store.parent_tables import parent_of
from tables.play.store.states import state_of

# What else the confirmation page says, by the kind of table and its new status.
_SIDE_EFFECTS = {
    (
        "listed",
        "paused",
    ): "The tables that follow it pause too, and resume with it: copies, private and own tables.",
    ("copy", "closed"): "It opens again for the next crowd.",
    ("private", "paused"): "Its owner can resume it.",
    ("private", "closed"): "Its owner can reopen it.",
}

_TO_PLAYERS = "Message to the players", "Everyone at the table sees it. They never see the reason."


class PlayerForm(ReasonForm):
    player = forms.ChoiceField(error_messages={"invalid_choice": "That player is no longer at this table."})
    field_order = ["player", "reason"]

    def __init__(self, subject: Table, *args: Any, **kwargs: Any) -> None:
        super().__init__(subject, *args, **kwargs)
        state = state_of(subject)
        if state.policies.seating.assigned:
            self.afterword = "They are then out of the tournament with no chips, and their fee stays in the pool."
        else:
            self.afterword = "The stake then returns to the player's bankroll."
        places = [(seat.name, f"seat {seat.number}" if seat.number else "dealer") for seat in state.everyone]
        places += [(entry.name, "queue") for entry in state.queue]
        choices = [(name, f"{name} ({place})") for name, place in places]
        self.fields["player"].choices = [("", "Choose a player"), *choices]  # type: ignore[attr-defined]


class RoundForm(ReasonForm):
    round = forms.IntegerField(widget=IN_ADDRESS)
    message = message_field(*_TO_PLAYERS)

    def __init__(self, subject: Table, *args: Any, **kwargs: Any) -> None:
        super().__init__(subject, *args, **kwargs)
        state, number = state_of(subject), str(self["round"].value())
        if state.in_round and number == str(state.round):
            self.situation = f"This voids round {number}."
            self.afterword = "The amounts below are those of this moment, and play goes on until you confirm."
            self.particulars = void_effects(state)
            if state.tournament:
                self.situation += " It will not count for the tournament, and the hand is played again."
        else:
            self.situation = f"This form is for round {quote(number)}, which is not running."


class StatusForm(ReasonForm):
    was = forms.CharField(widget=IN_ADDRESS)
    becomes: TableStatus

    def __init__(self, subject: Table, *args: Any, **kwargs: Any) -> None:
        super().__init__(subject, *args, **kwargs)
        if self.becomes == "paused":
            self.fields["message"] = message_field(*_TO_PLAYERS)
        self.situation = f"The table is {subject.status}."
        self.afterword = _SIDE_EFFECTS.get((subject.policies.kind, self.becomes), "")
        if self.becomes == "closed":
            self.particulars = effects_of_ending(subject, for_good=False)


class DeletionForm(ReasonForm):
    def __init__(self, subject: Table, *args: Any, **kwargs: Any) -> None:
        super().__init__(subject, *args, **kwargs)
        self.particulars = effects_of_ending(subject, for_good=True)


def _ruled_out(action: str, table: Table) -> str | None:
    """Return why the action is not allowed at this table, or None if it is."""
    policies = table.policies
    if policies.rules.fixed and action in ("pause", "resume", "close", "discard"):
        return "This table is run by its tournament. Cancel that to close it."
    if policies.rules.fixed and table.status == "closed":
        return "Nothing more is played at this table."
    if action == "discard" and not policies.access.deletable:
        return "Only a private table, a practice table or an app's listed one can be deleted with its history."
    if table.deleted and action not in ("void", "unseat"):  # its last round may still be running
        return "This table was deleted, so it stays closed."
    if action == "resume" and policies.rules.adjusts_parent:
        parent = parent_of(state_of(table))
        if parent is None or parent.status == "closed":
            return f"This table has the game of {table.original}, which is closed."
        if parent.status == "paused":
            return f"This table has the game of {table.original}, which is paused."
    if action in ("pause", "resume") and policies.rules.mirrors_parent:
        return "A copy pauses and resumes with its original, and a closed one opens again for the next crowd."
    if action in ("pause", "close") and policies.rules.picks_parent:  # picking a game is all that its owner can do
        return "Its player could not reopen their own table. To keep them from playing, disable them."
    if action == "new-shoe" and (policies.dealing.fresh_shoe or state_of(table).rules.penetration == 0):
        return "This table has a fresh shoe for each round."
    if action == "unseat" and policies.seating.permanent:
        return "Nobody can be unseated from their own table."
    return None


def _set_status(game: GameStep[Any], was: str, *, status: TableStatus, message: str = "") -> None:
    if game.state.status != was:
        raise ServiceError("status_changed", status=game.state.status)
    management.configure(game, status=status, pause_message=message)


def _performer(logged_as: str, command: Callable[..., object], *, takes_actor: bool = False) -> Callable[..., None]:
    """Return an action's `perform`, which runs the command and logs it. `logged_as` may name the form's values.

    The command gets the game, the form's values except the reason, and with `takes_actor` the operator's id as `by`.
    """

    def perform(actor: Any, table: Table, values: dict[str, Any]) -> None:
        details = {field: value for field, value in values.items() if field not in ("reason", "message")}
        told = {"message": values["message"]} if "message" in values else {}

        def run(game: GameStep[Any]) -> None:
            command(game, *details.values(), **told, **{"by": actor.pk} if takes_actor else {})

        what = LoggedAction(logged_as, details["player"]) if "player" in details else logged_as.format(**details)
        reason = with_message(values["reason"], values.get("message", ""))
        change_table_as_staff(table.pk, run, actor=actor.pk, what=what, reason=reason)

    return perform


def _delete(actor: Any, table: Table, values: dict[str, Any]) -> None:
    _performer("Deleted", management.delete)(actor, table, values)
    forget_usual_table(table.pk, actor.pk)


def _action(name: str, label: str, consequence: str, perform: Callable[..., None], **options: Any) -> Action:
    options.setdefault("permission", "tables.change_table")
    return Action(name, label, consequence, perform=perform, ruled_out=partial(_ruled_out, name), **options)


def _status_action(name: str, consequence: str, logged_as: str, status: TableStatus, **options: Any) -> Action:
    """Build an action that sets the status. Its form carries the old status, so a stale one cannot reopen a table."""
    options.setdefault("applies", lambda table: table.status != status)
    options.setdefault("why_not", f"The table is already {status}.")
    options["form"] = type("StatusForm", (StatusForm,), {"becomes": status})
    options["bound_to"] = lambda table: {"was": table.status}
    perform = _performer(logged_as, partial(_set_status, status=status))
    return _action(name, name.capitalize(), consequence, perform, **options)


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
        _performer("Ordered a new shoe", management.order_new_shoe),
    ),
    _action(
        "unseat",
        "Unseat a player",
        "A live hand stands and is settled as usual.",
        _performer("Unseated {player}", management.remove_player),
        form=PlayerForm,
        applies=lambda table: bool((state := state_of(table)).everyone or state.queue),
        why_not="Nobody is seated or in the queue.",
        drastic=True,
    ),
    _action(
        "void",
        "Void the round",
        "Every bet in it goes back, lost ones too, and all that was won in it is taken back. This cannot be undone.",
        _performer("Voided round {round}", management.void, takes_actor=True),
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
        "discard",  # "delete" is Django's own page, which removes a table that has no history
        "Delete",
        "The running round finishes. Then everyone is unseated with their stake, and the table leaves the players'"
        " lists. Its history stays. This cannot be undone.",
        _delete,
        form=DeletionForm,
        permission="tables.delete_table",
        drastic=True,
    ),
)
