"""Shows and changes display names in the admin. Anyone can pick any name, so the username is always shown too."""

from typing import Any

from django import forms
from django.contrib import admin
from django.utils.html import format_html

from accounts.models import Player
from accounts.players.admin.actions import MODERATE_PLAYER, why_deleted
from accounts.players.services.reserved_names import require_unlike_staff
from blackjack_api.core.action_log import log_action
from blackjack_api.core.admin.actions import IN_ADDRESS, Action, ReasonForm
from blackjack_api.core.admin.parts import ParsedField
from blackjack_api.core.db.transactions import lock_player, write_transaction
from blackjack_api.core.models import LogMention
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.names import MAX_DISPLAY_NAME_LENGTH, isolated, parse_display_name
from tables.players.services.display_names import announce_name


@admin.display(description="display name", ordering="display_name")
def display_name_column(player: Player) -> str:
    return format_html('<bdi class="name" title="{0}">{0}</bdi>', player.display_name) if player.display_name else "-"


class DisplayNameForm(ReasonForm):
    display_name = ParsedField(
        parse_display_name,
        required=False,
        help_text=f"Up to {MAX_DISPLAY_NAME_LENGTH} characters. Leave it empty to show the username.",
        widget=forms.TextInput({"size": 40, "autofocus": True, "dir": "auto"}),
    )
    was = forms.CharField(required=False, widget=IN_ADDRESS)
    locked = forms.BooleanField(label="Lock it", required=False, help_text="Neither they nor their app can change it.")
    was_locked = forms.BooleanField(required=False, widget=IN_ADDRESS)
    field_order = ("display_name", "locked", "reason")

    def __init__(self, subject: Player, *args: Any, **kwargs: Any) -> None:
        super().__init__(subject, *args, **kwargs)
        self.initial.update(display_name=subject.display_name, locked=subject.display_name_locked)


def _quoted(name: str) -> str:
    return f"“{isolated(name)}”" if name else "none"


def _rename(actor: Player, player: Player, values: dict[str, Any]) -> None:
    was, wanted = values["was"], values["display_name"]
    # A lock that the form did not change stays as it is now, so that an old form does not lift a colleague's.
    lock = {} if values["locked"] == values["was_locked"] else {"display_name_locked": values["locked"]}
    if wanted != was and not player.is_staff:
        require_unlike_staff("display_name", wanted)
    with write_transaction():
        lock_player(player.pk)
        if not Player.objects.filter(pk=player.pk, display_name=was).update(display_name=wanted, **lock):
            raise ServiceError("name_changed", name=_quoted(player.display_name))
        what = f"Changed the display name of {player} from {_quoted(was)} to {_quoted(wanted)}"
        if lock:
            what += ", and locked it" if values["locked"] else ", and unlocked it"
        entry = log_action(actor.pk, Player, player.pk, what, values["reason"], name=player.username)
        LogMention.objects.create(entry=entry, player_id=player.pk, kind=LogMention.Kind.RENAME)
    announce_name(player)


RENAME = Action(
    "display-name",
    "Change the display name",
    "Tables show it at once. Past rounds keep the old name, and the player can change it again unless you lock it.",
    MODERATE_PLAYER,
    _rename,
    form=DisplayNameForm,
    ruled_out=why_deleted,
    bound_to=lambda player: {"was": player.display_name, "was_locked": player.display_name_locked},
)
