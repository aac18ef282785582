"""Whoever sits or waits at a table gets a stay from now on. The clock finds the earlier ones in the stored records."""

from typing import Any

from django.db import migrations
from django.db.models import Q


def begin_stays(apps: Any, schema_editor: Any) -> None:
    table, seat, stay = (apps.get_model("tables", name) for name in ("Table", "Seat", "Stay"))
    shared = table._base_manager.filter(solo=False, clearing=False, state__hot_seat=False)
    occupied = shared.filter(Q(pk__in=seat.objects.values("table")) | Q(state__queue__0__isnull=False))
    for table_id, state in occupied.values_list("pk", "state"):
        players = {each["player"] for each in (state.get("dealer_seat"), *state["seats"], *state["queue"]) if each}
        start = {"table_id": table_id, "first_event": state["version"], "first_round": state["round"]}
        stay.objects.bulk_create(stay(player_id=player, **start) for player in players)
    if table._base_manager.exists() or apps.get_model("core", "IdempotencyRecord").objects.exists():
        apps.get_model("tables", "StayBackfill").objects.create()


class Migration(migrations.Migration):
    dependencies = [("core", "0007_permanent_keys_and_log_mentions"), ("tables", "0018_stays")]
    operations = [migrations.RunPython(begin_stays, migrations.RunPython.noop)]
