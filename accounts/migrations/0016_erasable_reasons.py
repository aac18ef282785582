"""The ledger's triggers let a reason be emptied, and refuse every other change as before.

SQLite loses them whenever a migration rebuilds the table, and its trigger lists the columns. A migration that does the
one or adds to the other must create them again.
"""

from typing import Any

from django.db import migrations

ON_POSTGRES = [
    "DROP TRIGGER ledger_is_append_only ON accounts_transfer",
    """CREATE TRIGGER ledger_is_never_emptied BEFORE DELETE OR TRUNCATE ON accounts_transfer
       FOR EACH STATEMENT EXECUTE FUNCTION accounts_refuse_change()""",
    """CREATE TRIGGER ledger_is_append_only BEFORE UPDATE ON accounts_transfer FOR EACH ROW
       WHEN (to_jsonb(NEW) <> to_jsonb(OLD) || '{"reason": ""}') EXECUTE FUNCTION accounts_refuse_change()""",
]


def replace_triggers(apps: Any, schema_editor: Any) -> None:
    columns = [each.column for each in apps.get_model("accounts", "Transfer")._meta.fields if each.name != "reason"]
    changed = " OR ".join(f'NEW."{column}" IS NOT OLD."{column}"' for column in columns)
    on_sqlite = [
        "DROP TRIGGER ledger_refuses_update",
        f"""CREATE TRIGGER ledger_refuses_update BEFORE UPDATE ON accounts_transfer WHEN NEW.reason <> '' OR {changed}
            BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END""",
    ]
    for statement in ON_POSTGRES if schema_editor.connection.vendor == "postgresql" else on_sqlite:
        schema_editor.execute(statement, None)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0015_erasures_take_turns")]
    operations = [migrations.RunPython(replace_triggers)]
