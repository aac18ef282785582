"""Creating an app, issuing its keys, and setting the groups of its players."""

import hashlib
import secrets
from collections.abc import Collection

from django.core.exceptions import ValidationError

from accounts.models import App, AppKey, GroupMember, Player
from blackjack_api.core.db import group_commit
from blackjack_api.core.db.transactions import lock_player, write_transaction
from blackjack_api.values.errors import combined, invalid_field
from blackjack_api.values.ids import APP_KEY_PREFIX

_MEMBERSHIP = "SELECT id FROM accounts_groupmember WHERE player_id = %s AND name = %s"


def add_app(name: str, webhook_url: str = "") -> tuple[App, str]:
    """Create an app, and return it with its first key."""
    app = App(name=name, webhook_url=webhook_url)
    with write_transaction():
        try:
            app.full_clean()
        except ValidationError as error:
            messages = error.message_dict
            raise combined(invalid_field(field, " ".join(messages[field])) for field in messages) from None
        app.save()
        return app, issue_key(app)


def set_groups(player: Player, names: Collection[str]) -> None:
    if set(names) != set(player.app_groups.values_list("name", flat=True)):
        with write_transaction():
            lock_player(player.pk)
            player.app_groups.all().delete()
            GroupMember.objects.bulk_create(GroupMember(player=player, name=name) for name in dict.fromkeys(names))


def is_in_group(player_id: int, name: str) -> bool:
    return bool(group_commit.read(_MEMBERSHIP, [player_id, name]))


def secret_digest(secret: str) -> str:
    # A token has 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def issue_key(app: App) -> str:
    secret = f"{APP_KEY_PREFIX}{secrets.token_urlsafe(32)}"
    AppKey.objects.create(app=app, digest=secret_digest(secret), prefix=secret[:10])
    return secret
