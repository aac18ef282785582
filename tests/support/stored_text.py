"""What a site's database holds, as text to search for a name."""

from blackjack_api.core.history_compression import unpack

_PACKED = {"tables_round": "log", "tables_event": "earlier"}


def text_of(site, table):
    """All rows of a database table, with the events that are compressed in them."""
    rows = site.query(f"SELECT * FROM {table}")
    if column := _PACKED.get(table):
        rows += [unpack(text) for (text,) in site.query(f"SELECT CAST({column} AS text) FROM {table}") if text]
    return str(rows)
