"""Creating players. A sign-up can be repeated, since a lost response would take the only token with it."""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from django.contrib.auth.hashers import make_password
from django.db import IntegrityError
from django.utils import timezone
from django.utils.text import slugify

from accounts.models import MAX_USERNAME_LENGTH, Player, Policy
from accounts.players.services.credentials import issue_token
from accounts.players.services.passwords import require_strong_password
from accounts.players.services.reserved_names import is_like_staff, require_not_former, require_unlike_staff
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.names import clean_display_name, passes_for_the_house


def register(*, username: str, password: str | None = None, bot: bool = False) -> Player:
    return _create_player(username, _hash_new_password(username, password), bot=bot)


def usernames_for(name: str) -> Iterator[str]:
    """Yield usernames that suit a name in any script, without end. The first is the nearest, and any may be taken."""
    stem = slugify(name).replace("-", "_")[: MAX_USERNAME_LENGTH - 8]
    if stem and not is_like_staff(stem) and not passes_for_the_house(stem):
        yield stem
    else:
        stem = "player"
    while True:
        yield f"{stem}_{secrets.token_hex(2)}"


def register_named(name: str) -> Player:
    """Create a player without a password for a name that they did not choose here, and so cannot be refused."""
    shown = clean_display_name(name)
    for username in usernames_for(shown):
        with suppress(ServiceError):  # it is taken
            player = register(username=username)
            break
    if shown != username and not is_like_staff(shown):
        player.display_name = shown
        player.save(update_fields=["display_name"])
    return player


def _hash_new_password(username: str, password: str | None) -> str:
    # A taken name is the error to report: its owner may be trying an old, weak password, and can sign in with that.
    if password is not None and not Player.objects.named(username).exists():
        require_strong_password(password, Player(username=username))
    return make_password(password)


def _create_player(username: str, hashed_password: str, *, bot: bool) -> Player:
    try:
        with write_transaction():
            player = Player.objects.create(username=username, password=hashed_password, is_bot=bot)
            require_not_former(username, player.pk)
            return player
    except IntegrityError:
        raise ServiceError("username_taken", field="username", username=username) from None


MIN_KEY_LENGTH = 20  # repeating the key gets a token, so it must be hard to guess
REPEATABLE_FOR = timedelta(minutes=10)


class SignedUp(NamedTuple):
    player: Player
    token: str
    is_repeat: bool


def sign_up(*, username: str, password: str | None = None, bot: bool = False, key: str = "") -> SignedUp:
    """Create a player and a token. While that token exists, a repeat with the same key gets another."""
    digest = hashlib.sha256(f"{username} {bot} {key}".encode()).hexdigest() if len(key) >= MIN_KEY_LENGTH else None
    if not Policy.current().open_registration:
        error = ServiceError("registration_closed")
    else:
        if not Player.objects.named(username).exists():  # whoever has the name is told that it is taken, and signs in
            require_unlike_staff("username", username)
        hashed = _hash_new_password(username, password)  # slow by design, so before the transaction
        try:
            with write_transaction():  # one transaction, so a repeat that finds the name taken finds the token too
                player = _create_player(username, hashed, bot=bot)
                return SignedUp(player, issue_token(player, sign_up_digest=digest), is_repeat=False)
        except ServiceError as taken:
            error = taken
            if key and not digest:
                error = ServiceError(
                    "username_taken_short_key", field="username", username=username, min=MIN_KEY_LENGTH
                )
    if digest and (earlier := _signed_up_with(username, password, digest)):
        return SignedUp(earlier, issue_token(earlier), is_repeat=True)
    raise error


def _signed_up_with(username: str, password: str | None, digest: str) -> Player | None:
    recent = {"tokens__sign_up_digest": digest, "tokens__created_at__gte": timezone.now() - REPEATABLE_FOR}
    if player := Player.objects.named(username).filter(is_active=True, **recent).first():
        # The password is not in the digest, where it would be quick to guess.
        return player if (player.check_password(password) if password else not player.has_usable_password()) else None
    return None
