"""The admin's forms for a ban. Each names the ban that it was opened on, so an old one cannot undo a newer ban."""

from datetime import timedelta
from typing import Any

from django import forms

from accounts.models import Ban, Player
from accounts.players.services.bans import ban_version
from blackjack_api.core.admin.actions import IN_ADDRESS, ReasonForm, message_field

LENGTHS = {
    "an hour": timedelta(hours=1),
    "a day": timedelta(days=1),
    "3 days": timedelta(days=3),
    "a week": timedelta(days=7),
    "30 days": timedelta(days=30),
    "a year": timedelta(days=365),
}
SAME_END = "same"


def which_ban(player: Player) -> dict[str, str]:
    return {"ban": ban_version(player.pk)}


def ban_of(player: Player) -> Ban | None:
    return None if player.is_active else Ban.objects.filter(player=player).first()


class LiftForm(ReasonForm):
    ban = forms.CharField(widget=IN_ADDRESS)


class BanForm(LiftForm):
    length = forms.ChoiceField(
        label="For how long",
        required=False,
        choices=[("", "Until staff enable them"), *((name, f"{name.capitalize()} from now") for name in LENGTHS)],
    )
    message = message_field("Message to the player", "They see it, and the end, whenever they try to come in.")
    field_order = ("length", "message", "reason")

    def __init__(self, subject: Player, *args: Any, **kwargs: Any) -> None:
        super().__init__(subject, *args, **kwargs)
        self.fields["reason"].help_text += " The player never sees it."
        if present := ban_of(subject):
            length: Any = self.fields["length"]
            length.choices = [(SAME_END, "Keep the present end"), *length.choices]
            self.initial.update(length=SAME_END, message=present.message)
