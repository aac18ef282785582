"""What a pit boss can do to a table."""

from collections.abc import Callable
from typing import Any

from django import forms

from blackjack_api.core.admin_actions import Action, ReasonForm
from tables.engine import management
from tables.engine.game import Game
from tables.models import Table
from tables.services.operations import operate
from tables.store.states import state_of


class PlayerForm(ReasonForm):
    player = forms.ChoiceField()
    field_order = ["player", "reason"]

    def __init__(self, subject: Table, *args: Any, **kwargs: Any) -> None:
        super().__init__(subject, *args, **kwargs)
        state = state_of(subject)
        seated = [
            (seat.name, f"{seat.name} ({f'seat {seat.number}' if seat.number else 'dealer'})")
            for seat in state.everyone
        ]
        self.fields["player"].choices = seated + [(each.name, f"{each.name} (queue)") for each in state.queue]  # type: ignore[attr-defined]


class RoundForm(ReasonForm):
    # Fixed when the page is shown, so that a slow answer cannot void the round after.
    round = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, subject: Table, *args: Any, **kwargs: Any) -> None:
        super().__init__(subject, *args, initial={"round": state_of(subject).round}, **kwargs)


def _action(
    name: str, label: str, consequence: str, logged_as: str, command: Callable[..., object], **options: Any
) -> Action:
    """`command` gets the game and the form's values besides the reason; `logged_as` may name those values."""

    def perform(actor: Any, table: Table, values: dict[str, Any]) -> None:
        details = {field: value for field, value in values.items() if field != "reason"}

        def run(game: Game[Any]) -> None:
            command(game, *details.values())

        operate(table.pk, run, actor=actor.pk, what=logged_as.format(**details), reason=values["reason"])

    return Action(name, label, consequence, "tables.change_table", perform, **options)


TABLE_ACTIONS = (
    _action(
        "pause",
        "Pause",
        "The running round finishes and undealt bets go back. Players keep their seats, and nobody can join or bet.",
        "Paused",
        lambda game: management.configure(game, status="paused"),
        applies=lambda table: table.status == "open",
    ),
    _action(
        "resume",
        "Resume",
        "The table takes joins and bets again.",
        "Resumed",
        lambda game: management.configure(game, status="open"),
        applies=lambda table: table.status != "open",
    ),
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
        drastic=True,
    ),
    _action(
        "void",
        "Void the round",
        "Every bet in the running round goes back, lost ones and insurance too. This cannot be undone.",
        "Voided round {round}",
        management.void,
        form=RoundForm,
        drastic=True,
    ),
    _action(
        "close",
        "Close",
        "The running round finishes. Then everyone is unseated with their stake, and the queue is emptied.",
        "Closed",
        lambda game: management.configure(game, status="closed"),
        applies=lambda table: table.status != "closed",
        drastic=True,
    ),
)
