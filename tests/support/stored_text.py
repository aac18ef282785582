"""What a site's database holds, as text to search for a name."""

from blackjack_api.core.history_compression import unpack


def _opened(cell):
    """A packed value is a JSON string. SQLite returns it with its quotes, and psycopg without."""
    is_packed = isinstance(cell, str) and cell.startswith(("^", '"^'))
    return unpack(f'"{cell}"') if is_packed else cell


def text_of(site, table):
    """All rows of a database table, with the events that are compressed in them."""
    return str([list(map(_opened, row)) for row in site.query(f"SELECT * FROM {table}")])
