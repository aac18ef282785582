"""Making players."""

import re

from django.contrib.auth.hashers import make_password
from django.db import IntegrityError

from accounts.bankrolls import mint
from accounts.ledger import bankroll_key
from accounts.models import LONGEST_USERNAME, USERNAME_HELP, USERNAME_PATTERN, Account, Player, Policy, Transfer
from blackjack_api.core.database import write_transaction
from blackjack_api.core.refusal import invalid_field


def parse_username(value: object) -> str:
    username = value.strip() if isinstance(value, str) else ""
    if len(username) > LONGEST_USERNAME or not re.fullmatch(USERNAME_PATTERN, username):
        raise ValueError(USERNAME_HELP)
    return username


def register(*, username: str, password: str | None = None, superuser: bool = False, bot: bool = False) -> Player:
    return create_player(username=username, hashed_password=make_password(password), superuser=superuser, bot=bot)


def create_player(*, username: str, hashed_password: str, superuser: bool = False, bot: bool = False) -> Player:
    with write_transaction():
        try:
            player = Player.objects.create(
                username=username, password=hashed_password, is_staff=superuser, is_superuser=superuser, is_bot=bot
            )
        except IntegrityError:
            raise invalid_field("username", f"The name {username} is taken.") from None
        account = Account.objects.create(key=bankroll_key(player.pk), player=player)
        if grant := Policy.current().starting_bankroll:
            account.balance = mint(
                player=player, kind=Transfer.Kind.GRANT, amount=grant, reference=f"grant/{player.pk}"
            )
    return player
