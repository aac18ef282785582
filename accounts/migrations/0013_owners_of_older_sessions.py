from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations
from django.utils import timezone


def record_owners(apps: Any, schema_editor: Any) -> None:
    """Sessions from 0.1.0 have no owner's row, by which revoking a token finds a player's sessions."""
    Player, SessionOwner = apps.get_model("accounts", "Player"), apps.get_model("accounts", "SessionOwner")
    owned = SessionOwner.objects.values("session")
    sessions = (
        apps.get_model("sessions", "Session").objects.filter(expire_date__gt=timezone.now()).exclude(pk__in=owned)
    )
    for key, data in list(sessions.order_by("expire_date").values_list("pk", "session_data")):
        player_id = SessionStore().decode(data).get(SESSION_KEY)
        if player_id and Player.objects.filter(pk=player_id).exists():
            SessionOwner.objects.create(session_id=key, player_id=player_id)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0012_staff_off_the_board_and_default_cap")]

    operations = [migrations.RunPython(record_owners, migrations.RunPython.noop)]
