from typing import Any

from django.db import migrations, models


def _side_bets(bet: int | None, net: int | None) -> list[dict[str, Any]]:
    outcome = None if net is None else "win" if net > 0 else "lose" if net < 0 else "void"
    return [] if bet is None else [{"kind": "insurance", "bet": bet, "outcome": outcome, "net": net}]


def make_insurance_a_side_bet(apps: Any, schema_editor: Any) -> None:
    """States of format 1 have insurance as two fields of a seat, and as one of its last result."""
    tables, after = apps.get_model("tables", "Table").objects.order_by("pk").only("state"), ""
    while batch := list(tables.filter(pk__gt=after)[:500]):
        for table in batch:
            table.state["format"] = 2
            for seat in filter(None, [*table.state["seats"], table.state["dealer_seat"]]):
                seat["side_bets"] = _side_bets(seat.pop("insurance"), seat.pop("insurance_net"))
                if result := seat["last_result"]:
                    net = result.pop("insurance_net")
                    result["side_bets"] = _side_bets(net and (net // 2 if net > 0 else -net), net)
        tables.bulk_update(batch, ["state"])
        after = batch[-1].pk


def unlist_practice_tables(apps: Any, schema_editor: Any) -> None:
    apps.get_model("tables", "Table").objects.filter(practice=True).update(listed=False)


class Migration(migrations.Migration):
    dependencies = [("tables", "0004_bets_of_player")]

    # The rows change last: Postgres alters no table that has changes pending in the same transaction.
    operations = [
        migrations.AddField("table", "listed", models.BooleanField(db_default=True)),
        migrations.RemoveIndex("table", "tables_listed"),
        migrations.AddIndex("table", models.Index(fields=["listed", "created_at", "id"], name="tables_listed")),
        migrations.RunPython(unlist_practice_tables),
        migrations.RunPython(make_insurance_a_side_bet),
    ]
