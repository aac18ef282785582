"""Registering players and signing them in."""

import re

from django.contrib.auth import authenticate, update_session_auth_hash
from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.http import HttpRequest

from accounts.bankrolls import mint
from accounts.ledger import bankroll_key
from accounts.models import LONGEST_USERNAME, USERNAME_HELP, USERNAME_PATTERN, Account, Player, Policy, Transfer
from blackjack_api.core.database import write_transaction
from blackjack_api.core.refusal import Refusal, invalid, invalid_field


def parse_username(value: object) -> str:
    username = value.strip() if isinstance(value, str) else ""
    if len(username) > LONGEST_USERNAME or not re.fullmatch(USERNAME_PATTERN, username):
        raise ValueError(USERNAME_HELP)
    return username


def register(*, username: str, password: str | None = None, superuser: bool = False, bot: bool = False) -> Player:
    hashed = make_password(password)  # slow by design, so before the transaction
    with write_transaction():
        try:
            player = Player.objects.create(
                username=username, password=hashed, is_staff=superuser, is_superuser=superuser, is_bot=bot
            )
        except IntegrityError:
            raise invalid_field("username", f"The name {username} is taken.") from None
        account = Account.objects.create(key=bankroll_key(player.pk), player=player)
        if grant := Policy.current().starting_bankroll:
            account.balance = mint(
                player=player, kind=Transfer.Kind.GRANT, amount=grant, reference=f"grant/{player.pk}"
            )
    return player


def check_password(request: HttpRequest, *, username: str, password: str) -> Player:
    player = authenticate(request, username=username, password=password)
    if not isinstance(player, Player):
        raise Refusal("not_authenticated", "The username or the password is wrong, or this player has no password.")
    return player


def set_password(
    request: HttpRequest, player_id: int, *, password: str, current_password: str = "", keep_token: int | None
) -> None:
    player = Player.objects.get(pk=player_id)
    had_one = player.has_usable_password()
    if had_one and not authenticate(request, username=player.username, password=current_password):
        raise invalid_field("current_password", "Give your current password to change it.")
    if player.is_staff:
        try:
            validate_password(password, player)
        except ValidationError as error:
            raise invalid({"password": error.messages}) from None
    player.set_password(password)
    with write_transaction():
        player.save(update_fields=["password"])
        if had_one:
            player.tokens.exclude(pk=keep_token or 0).delete()
    if keep_token is None:
        update_session_auth_hash(request, player)
