"""The admin's actions on a tournament: start and cancel. The log has its id, as its name may have to be erased."""

from typing import Any

from django import forms
from django.template.defaultfilters import pluralize

from accounts.models import Player
from blackjack_api.core.action_log import log_action
from blackjack_api.core.admin.actions import IN_ADDRESS, Action, ReasonForm
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.money import format_money
from tables.models import Tournament
from tables.tournaments.permissions import CHANGE
from tables.tournaments.services import ending, entries
from tables.tournaments.services.progress import take_step

_TOO_FEW = "A knockout needs at least two entrants to start."
_STARTED_MEANWHILE = "It has started since this form was opened. To stop its play, go back and cancel it from its page."


def _situation(tournament: Tournament) -> str:
    return f"It is {tournament.status}, with {tournament.entrants:,} entrant{pluralize(tournament.entrants)}."


class StartForm(ReasonForm):
    def __init__(self, subject: Tournament, *args: Any, **kwargs: Any) -> None:
        super().__init__(subject, *args, **kwargs)
        self.situation = _situation(subject)
        self.afterword = "Others can enter until it ends." if subject.format == "race" else "Nobody else can enter."


class CancelForm(ReasonForm):
    was = forms.CharField(widget=IN_ADDRESS)

    def __init__(self, subject: Tournament, *args: Any, **kwargs: Any) -> None:
        super().__init__(subject, *args, **kwargs)
        self.situation = _situation(subject)
        if subject.status == "running":
            self.particulars.append("Play stops at all its tables.")
        if subject.entry_fee and subject.entrants:
            self.particulars.append(f"Each entrant gets their fee of {format_money(subject.entry_fee)} back.")
        if subject.series:
            self.particulars.append("Its series ends, and any of the series that has not started is cancelled too.")


def _why_over(tournament: Tournament) -> str | None:
    return "This tournament is over." if tournament.ended_at else None


def _why_no_start(tournament: Tournament) -> str | None:
    if tournament.status != "open":
        return _why_over(tournament) or "This tournament has started."
    if tournament.format == "knockout" and tournament.entrants < 2:  # the service would cancel it
        return _TOO_FEW
    return None


def _start(actor: Player, tournament: Tournament, values: dict[str, Any]) -> None:
    with write_transaction():
        if entries.start(tournament.pk).status == "cancelled":  # some have just withdrawn; raising undoes it
            raise ServiceError("permission_denied", message=_TOO_FEW)
        log_action(actor.pk, Tournament, tournament.pk, "Started", values["reason"])


def _cancel(actor: Player, tournament: Tournament, values: dict[str, Any]) -> None:
    with write_transaction():
        cancelled = ending.cancel(tournament.pk, by=actor.pk, may_interrupt=True)
        if cancelled.started_at and values["was"] == "open":  # checked under the lock; raising undoes it
            raise ServiceError("permission_denied", message=_STARTED_MEANWHILE)
        log_action(actor.pk, Tournament, tournament.pk, "Cancelled", values["reason"])
        take_step(tournament.pk)  # so that the fees of a small one are back by the next page


START = Action("start", "Start", "The entrants are seated now.", CHANGE, _start, StartForm, ruled_out=_why_no_start)
CANCEL = Action(
    "cancel",
    "Cancel the tournament",
    "No prize is paid. This cannot be undone.",
    CHANGE,
    _cancel,
    CancelForm,
    ruled_out=_why_over,
    bound_to=lambda tournament: {"was": tournament.status},
    drastic=True,
)
