"""Every move writes a new version of its table's row. With room in the same page, it takes the place of an old one."""

from typing import Any

from django.db import migrations

# Postgres clears a page of old versions once it is fuller than this. Under two thirds, that is before any row lacks room.
FILLFACTOR = 65


def leave_room(apps: Any, schema_editor: Any) -> None:
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute(f"ALTER TABLE tables_table SET (fillfactor = {FILLFACTOR})")


class Migration(migrations.Migration):
    dependencies = [("tables", "0014_rarer_autovacuum")]
    operations = [migrations.RunPython(leave_room, migrations.RunPython.noop)]
