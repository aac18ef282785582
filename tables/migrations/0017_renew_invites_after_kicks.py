import secrets

from django.apps.registry import Apps
from django.db import migrations


def renew_invites(apps: Apps, schema_editor: object) -> None:
    """A player who was kicked still holds the table's invite, and only the list of the banned kept them from a seat."""
    tables = apps.get_model("tables", "Table")._base_manager
    with_kicks = tables.filter(private=True, state__private__banned__0__isnull=False)
    for table_id, state in with_kicks.values_list("pk", "state"):
        state["private"] = {"invite": secrets.token_hex(16), "members": state["private"]["members"]}
        tables.filter(pk=table_id).update(state=state)


class Migration(migrations.Migration):
    dependencies = [("tables", "0016_slower_autovacuum")]

    operations = [migrations.RunPython(renew_invites, migrations.RunPython.noop)]
