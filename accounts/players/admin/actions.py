"""The admin's actions on a player, and its form for adding one."""

from typing import Any

from django import forms
from django.contrib.auth.models import Group
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from accounts.ledger.services import bankrolls
from accounts.models import MAX_PASSWORD_LENGTH, USERNAME_HELP, App, Player, parse_username
from accounts.players.admin.bans import LENGTHS, SAME_END, BanForm, LiftForm, ban_of, which_ban
from accounts.players.services import bans
from accounts.players.services.links import issue_staff_link
from accounts.players.services.registration import register
from accounts.players.services.ways_in import describe_ways_in, remove_ways_in
from blackjack_api.core.action_log import PLAYER, LoggedAction, log_action, with_message
from blackjack_api.core.admin.actions import Action, ReasonForm
from blackjack_api.core.admin.parts import ParsedField
from blackjack_api.core.db.transactions import lock_player, write_transaction
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.money import format_money, parse_money
from blackjack_api.values.scalars import parse_text

CHANGE_PLAYER = "accounts.change_player"
MODERATE_PLAYER = "accounts.moderate_player"  # without setting a password, which would hand over the account
MANAGING = (CHANGE_PLAYER, MODERATE_PLAYER)


def may_manage(actor: Any, player: Player) -> bool:
    """Only a superuser manages staff: a password set for them would hand over their rights."""
    return bool(actor.is_superuser or not (player.is_staff or player.is_superuser))


def require_may_manage(actor: Any, player: Player) -> None:
    if not may_manage(actor, player):
        raise PermissionDenied


def why_deleted(player: Player) -> str | None:
    if player.app_id and player.external_id is None:
        return "Their app has deleted this player."
    return "This player has deleted their account." if player.deleted_at else None


def _why_no_password(player: Player) -> str | None:
    return "An app's player has no password: their app signs them in." if player.app_id else why_deleted(player)


def why_no_bankroll(player: Player) -> str | None:
    has_own_currency = player.app and player.app.currency == App.Currency.OWN
    return "Their app has its own currency, and keeps their balance itself." if has_own_currency else None


def password_field(**options: Any) -> forms.CharField:
    return ParsedField(
        lambda text: parse_text(text, MAX_PASSWORD_LENGTH, trim=False),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        **options,
    )


class AdjustmentForm(ReasonForm):
    amount = ParsedField(
        lambda text: parse_money(text, signed=True),
        help_text="25.00 credits the bankroll, and -25.00 debits it.",
        widget=forms.TextInput({"autofocus": True}),
    )
    field_order = ("amount", "reason")

    def __init__(self, subject: Player, *args: Any, **kwargs: Any) -> None:
        super().__init__(subject, *args, **kwargs)
        self.fields["amount"].help_text += f" It holds {format_money(subject.bankroll.balance)}."


class PasswordForm(ReasonForm):
    password = password_field(label="New password")
    again = password_field(label="The same again")
    field_order = ("password", "again", "reason")

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        validate_password(password, self.subject)
        return password

    def clean_again(self) -> None:
        if self.cleaned_data["again"] != self.data.get("password"):
            raise forms.ValidationError("The two passwords differ.")


def _log(actor: Player, player: Player, template: str, reason: str = "") -> None:
    """Log an action. If the player has been deleted meanwhile, raise, which rolls the action back."""
    lock_player(player.pk)
    action = LoggedAction(template, player.username, player.pk)
    log_action(actor.pk, Player, player.pk, action, reason, name=player.username)


def _ban(actor: Player, player: Player, values: dict[str, Any]) -> None:
    if actor.pk == player.pk:
        raise ServiceError("own_account")
    length, message = values["length"], values["message"]
    until = timezone.now() + LENGTHS[length] if length in LENGTHS else None
    if length == SAME_END and (present := ban_of(player)):
        until = present.until
    what = f"Disabled {PLAYER}" if values["ban"] == bans.NO_BAN else f"Changed the ban of {PLAYER}"
    with write_transaction():
        bans.ban(player.pk, replacing=values["ban"], message=message, until=until)
        _log(actor, player, what + f" for {length}" * (length in LENGTHS), with_message(values["reason"], message))


def _lift_ban(actor: Player, player: Player, values: dict[str, Any]) -> None:
    if values["ban"] == bans.NO_BAN:  # the form was opened while there was none
        raise ServiceError("ban_changed")
    with write_transaction():
        bans.lift(player.pk, values["ban"])
        _log(actor, player, f"Enabled {PLAYER}", values["reason"])


def _revoke_tokens(actor: Player, player: Player, values: dict[str, Any]) -> None:
    with write_transaction():
        Player.objects.filter(pk=player.pk).update(sessions_ended_at=timezone.now())  # a session can mint a token
        player.tokens.all().delete()  # after the player's row, in the order in which `revoke_tokens` locks them
        _log(actor, player, f"Revoked the tokens of {PLAYER}", values["reason"])


def _set_password(actor: Player, player: Player, values: dict[str, Any]) -> None:
    player.set_password(values["password"])  # slow by design, so before the transaction
    with write_transaction():
        player.save(update_fields=["password"])
        player.tokens.all().delete()
        _log(actor, player, f"Set the password of {PLAYER}", values["reason"])


def _why_no_link(player: Player) -> str | None:
    return "A link would get round the second factor of staff." if player.is_staff else _why_no_password(player)


def _make_link(actor: Player, player: Player, values: dict[str, Any]) -> str:
    with write_transaction():
        _log(actor, player, f"Made a sign-in link for {PLAYER}", values["reason"])
        return issue_staff_link(player)


def _remove_ways_in(actor: Player, player: Player, values: dict[str, Any]) -> None:
    with write_transaction():
        _log(actor, player, f"Removed the passkeys, second factors and providers of {PLAYER}", values["reason"])
        remove_ways_in(player)


SIGN_IN_LINK = Action(
    "sign-in-link",
    "Make a sign-in link",
    "It signs one browser in as this player, within a day. They can then set a password or add a passkey themselves."
    " An earlier link stops working.",
    CHANGE_PLAYER,
    _make_link,
    ruled_out=_why_no_link,
)
PLAYER_ACTIONS = (
    Action(
        "adjust",
        "Credit or debit",
        "The bankroll changes at once, and the player sees the reason in their ledger. Chips at tables stay there.",
        "accounts.adjust_bankroll",
        lambda actor, player, values: bankrolls.adjust(actor=actor, player=player, **values),
        form=AdjustmentForm,
        ruled_out=why_no_bankroll,
    ),
    SIGN_IN_LINK,
    Action(
        "password",
        "Set a password",
        "The player's old password and all their tokens stop working.",
        CHANGE_PLAYER,
        _set_password,
        form=PasswordForm,
        ruled_out=_why_no_password,
    ),
    Action(
        "revoke-tokens",
        "Revoke tokens",
        "All the player's tokens stop working, and their browsers are signed out. A guest cannot come back"
        " until you make a sign-in link, nor an app's player until their app mints a token.",
        CHANGE_PLAYER,
        _revoke_tokens,
        ruled_out=why_deleted,
        drastic=True,
    ),
    Action(
        "remove-ways-in",
        "Remove passkeys and providers",
        "Their passkeys, second factors and identities at providers are removed. Their password and sessions stay.",
        CHANGE_PLAYER,
        _remove_ways_in,
        applies=lambda player: any(describe_ways_in(player).values()),
        why_not="This player has none.",
        ruled_out=_why_no_password,
        drastic=True,
    ),
    Action(
        "disable",
        "Disable",
        "This bans the player. They can no longer sign in or play, and leave all tables and queues. A hand in play"
        " stands, and their money stays theirs.",
        MODERATE_PLAYER,
        _ban,
        form=BanForm,
        applies=lambda player: player.is_active,
        why_not="This player is already disabled.",
        ruled_out=why_deleted,
        bound_to=which_ban,
        drastic=True,
    ),
    Action(
        "change-ban",
        "Change the ban",
        "The end and the message replace the present ones.",
        MODERATE_PLAYER,
        _ban,
        form=BanForm,
        applies=lambda player: not player.is_active,
        why_not="This player is not banned.",
        ruled_out=why_deleted,
        bound_to=which_ban,
    ),
    Action(
        "enable",
        "Enable",
        "This lifts the ban. The player's password and tokens work again.",
        MODERATE_PLAYER,
        _lift_ban,
        form=LiftForm,
        applies=lambda player: not player.is_active,
        why_not="This player is already enabled.",
        ruled_out=why_deleted,
        bound_to=which_ban,
    ),
)


class NewPlayerForm(forms.Form):
    username = ParsedField(parse_username, help_text=USERNAME_HELP, widget=forms.TextInput({"autofocus": True}))
    password = password_field(required=False, help_text="Leave it empty, and make a sign-in link on their page.")

    def clean_password(self) -> str | None:
        if password := self.cleaned_data["password"]:
            validate_password(password, Player(username=self.cleaned_data.get("username", "")))
        return password or None

    def save(self, actor: Any) -> Player:
        values = self.cleaned_data
        player = register(username=values["username"], password=values["password"])
        with write_transaction():
            player.is_staff = values.get("is_staff", False)
            player.save(update_fields=["is_staff"])
            player.groups.set(groups := values.get("groups", ()))
            rights = ["staff"] * player.is_staff + [group.name for group in groups]
            _log(actor, player, f"Added {PLAYER} ({', '.join(rights) or 'player'})")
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
        if values.get("is_staff") and values.get("password", "") is None:
            self.add_error("password", "Staff need a password, since a sign-in link is not for them.")
