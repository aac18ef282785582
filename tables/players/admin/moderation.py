"""The admin's actions that change a username and add a note, and the filter for names that pass for staff."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.models import USERNAME_HELP, Player, parse_username
from accounts.players.admin.actions import MODERATE_PLAYER, why_deleted
from accounts.players.services.reserved_names import named_like_staff
from blackjack_api.core.action_log import BEFORE_REASON, NOTE, LoggedAction, log_action
from blackjack_api.core.admin.actions import IN_ADDRESS, Action, ReasonForm
from blackjack_api.core.admin.parts import ParsedField
from blackjack_api.core.db.transactions import lock_player, write_transaction
from blackjack_api.core.models import LogMention
from blackjack_api.values.scalars import parse_text
from tables.models import StayBackfill
from tables.players.services.usernames import announce_username, change_username

MAX_NOTE_LENGTH = 1000
NOTES_SHOWN = 20


class UsernameForm(ReasonForm):
    username = ParsedField(
        parse_username, label="New username", help_text=USERNAME_HELP, widget=forms.TextInput({"autofocus": True})
    )
    was = forms.CharField(widget=IN_ADDRESS)
    field_order = ("username", "reason")

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if username == self.subject.username:
            raise forms.ValidationError("That is their username already.")
        return username


def _why_username_stays(player: Player) -> str | None:
    if player.app_id:
        return "An app's player has a random username, by which their app knows them. Change their display name."
    if StayBackfill.objects.exists():  # it finds a player's old rounds by their username
        return "The clock is still indexing the records from before the upgrade. Try again when it has finished."
    return why_deleted(player)


def _change_username(actor: Player, player: Player, values: dict[str, Any]) -> None:
    was, username = values["was"], values["username"]
    with write_transaction():
        change_username(player, was, username)
        what = f"Changed the username of {was} to {username}"
        entry = log_action(actor.pk, Player, player.pk, what, values["reason"], name=username)
        LogMention.objects.create(entry=entry, player_id=player.pk, kind=LogMention.Kind.RENAME)
    announce_username(player)


class NoteForm(ReasonForm):
    reason = ParsedField(
        lambda text: parse_text(" ".join(text.split()), MAX_NOTE_LENGTH),
        label="Note",
        help_text=f"Up to {MAX_NOTE_LENGTH} characters. It is logged with your name.",
        widget=forms.Textarea({"rows": 4, "autofocus": True}),
    )


def _add_note(actor: Player, player: Player, values: dict[str, Any]) -> None:
    """A note is an entry of the log, so the deletion of anyone whom it names reaches it."""
    with write_transaction():
        lock_player(player.pk)
        what = LoggedAction(NOTE, player.username, player.pk)
        log_action(actor.pk, Player, player.pk, what, values["reason"], name=player.username)


def latest_notes(player: Player) -> list[tuple[LogEntry, str]]:
    notes = LogMention.objects.filter(player_id=player.pk, template=NOTE).select_related("entry__user").order_by("-pk")
    return [(note.entry, note.entry.change_message.partition(BEFORE_REASON)[2]) for note in notes[:NOTES_SHOWN]]


MODERATION_ACTIONS = (
    Action(
        "username",
        "Change the username",
        "They sign in with the new name from now on, and keep their tokens, sessions and seats, but no place in a"
        " queue. Past rounds keep the old name, and nobody else can take it.",
        MODERATE_PLAYER,
        _change_username,
        form=UsernameForm,
        ruled_out=_why_username_stays,
        bound_to=lambda player: {"was": player.username},
    ),
    Action(
        "note",
        "Add a note",
        "All staff who may see players can read it, and the player cannot. It cannot be changed afterwards.",
        MODERATE_PLAYER,
        _add_note,
        form=NoteForm,
        ruled_out=why_deleted,
    ),
)


class NameFilter(admin.SimpleListFilter):
    title = parameter_name = "names"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("like-staff", "Named like staff"), ("locked", "Display name locked")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Player]) -> QuerySet[Player]:
        if self.value() == "like-staff":
            return queryset.filter(named_like_staff())
        return queryset.filter(display_name_locked=True) if self.value() == "locked" else queryset
