"""Adding a player or a member of staff."""

from typing import Any

from django import forms
from django.contrib.auth.models import Group
from django.contrib.auth.password_validation import validate_password

from accounts.admin.player_actions import password_field
from accounts.models import USERNAME_HELP, Player
from accounts.services.players import parse_username, register
from blackjack_api.admin.parts import ParsedField
from blackjack_api.core.action_log import log_action
from blackjack_api.core.database import write_transaction


class NewPlayerForm(forms.Form):
    username = ParsedField(parse_username, help_text=USERNAME_HELP, widget=forms.TextInput({"autofocus": True}))
    password = password_field(help_text="They sign in with it, or trade it for a token.")

    def save(self, actor: Any) -> Player:
        values = self.cleaned_data
        player = register(username=values["username"], password=values["password"])
        with write_transaction():
            player.is_staff = values.get("is_staff", False)
            player.save(update_fields=["is_staff"])
            player.groups.set(groups := values.get("groups", ()))
            rights = ["staff"] * player.is_staff + [group.name for group in groups]
            log_action(
                actor.pk, Player, player.pk, f"Added {player} ({', '.join(rights) or 'player'})", name=player.username
            )
        return player


class NewPlayerOrStaffForm(NewPlayerForm):
    is_staff = forms.BooleanField(label="Staff", required=False, help_text="May sign in to the admin.")
    groups = forms.ModelMultipleChoiceField(
        Group.objects.order_by("name"), required=False, widget=forms.CheckboxSelectMultiple
    )

    def clean(self) -> None:
        values = self.cleaned_data
        if values.get("groups") and not values["is_staff"]:
            self.add_error("is_staff", "Groups only count for staff. Tick this, or choose no group.")
        elif values["is_staff"] and "password" in values:
            try:
                validate_password(values["password"])
            except forms.ValidationError as error:
                self.add_error("password", error)
