"""What the recording of a floor and its test share."""

import json

from tests.support.servers import ON_POSTGRES

STORE = "postgres" if ON_POSTGRES else "sqlite"
SECRET_KEY = "the key of the stored floor, which signs its sessions"


def restore(site, sql):
    (site.folder / "data").mkdir()
    with site.connect() as connection:
        (connection.execute if ON_POSTGRES else connection.executescript)(sql)


def edit_states(site, edit):
    """Pass each table's stored state to `edit`, which changes it in place."""
    update = "UPDATE tables_table SET state = %s WHERE id = %s"
    with site.connect() as connection:
        for table_id, text in connection.execute("SELECT id, CAST(state AS text) FROM tables_table").fetchall():
            edit(state := json.loads(text))
            connection.execute(update if ON_POSTGRES else update.replace("%s", "?"), [json.dumps(state), table_id])
