"""Known cards at a real table of a running server, which no request can arrange."""


def deal_next(server, table_id, cards):
    """Needs SQLite."""
    script = "".join(cards.split())
    server.site.query(
        f"UPDATE tables_table SET state = json_set(state, '$.script', '{script}') WHERE id = '{table_id}'"
    )
