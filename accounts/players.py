"""Registering players and signing them in."""

import re

from django.contrib.auth import authenticate
from django.contrib.auth.hashers import make_password
from django.db import IntegrityError

from accounts.bankrolls import mint
from accounts.ledger import bankroll_key
from accounts.models import LONGEST_USERNAME, USERNAME_HELP, USERNAME_PATTERN, Account, Player, Transfer
from blackjack_api.core.database import write_transaction
from blackjack_api.core.refusal import Refusal, invalid_field

STARTING_BANKROLL = 1000_00


def parse_username(value: object) -> str:
    username = value.strip() if isinstance(value, str) else ""
    if len(username) > LONGEST_USERNAME or not re.fullmatch(USERNAME_PATTERN, username):
        raise ValueError(USERNAME_HELP)
    return username


def register(*, username: str, password: str | None = None, superuser: bool = False) -> Player:
    hashed = make_password(password)  # slow by design, so before the transaction
    with write_transaction():
        try:
            player = Player.objects.create(
                username=username, password=hashed, is_staff=superuser, is_superuser=superuser
            )
        except IntegrityError:
            raise invalid_field("username", f"The name {username} is taken.") from None
        account = Account.objects.create(key=bankroll_key(player.pk), player=player)
        account.balance = mint(
            player=player, kind=Transfer.Kind.GRANT, amount=STARTING_BANKROLL, reference=f"grant/{player.pk}"
        )
    return player


def check_password(*, username: str, password: str) -> Player:
    player = authenticate(username=username, password=password)
    if not isinstance(player, Player):
        raise Refusal("not_authenticated", "The username or the password is wrong, or this player has no password.")
    return player
