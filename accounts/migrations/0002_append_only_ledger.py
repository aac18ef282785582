"""Triggers that keep the ledger append-only.

SQLite loses them whenever a migration rebuilds the table; such a migration must create them again.
"""

from collections.abc import Callable
from typing import Any

from django.db import migrations

CREATE = {
    "postgresql": [
        """CREATE FUNCTION accounts_refuse_change() RETURNS trigger LANGUAGE plpgsql AS
           $$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = 'the ledger is append-only'; END $$""",
        """CREATE TRIGGER ledger_is_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON accounts_transfer
           FOR EACH STATEMENT EXECUTE FUNCTION accounts_refuse_change()""",
    ],
    "sqlite": [
        f"""CREATE TRIGGER ledger_refuses_{change} BEFORE {change} ON accounts_transfer
            BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END"""
        for change in ("update", "delete")
    ],
}
DROP = {
    "postgresql": ["DROP FUNCTION accounts_refuse_change CASCADE"],
    "sqlite": ["DROP TRIGGER ledger_refuses_update", "DROP TRIGGER ledger_refuses_delete"],
}


def run(statements: dict[str, list[str]]) -> Callable[[Any, Any], None]:
    def apply(apps: Any, schema_editor: Any) -> None:
        for statement in statements[schema_editor.connection.vendor]:
            schema_editor.execute(statement, None)

    return apply


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]
    operations = [migrations.RunPython(run(CREATE), run(DROP))]
