"""Checks that no chip crosses between tenants: between two apps, or between an app and the public.

Other checks prove that money enters a bankroll only from its own tenant's mint or from a table, and that at a table it
moves only between the house and the players of a hand. So it remains to show that those all belong to one tenant.
"""

from tables.audit.check import Check

CHECKS = tuple(
    Check(
        "worlds",
        f"table {{table_id}} (app: {{table_app}}) has {what} of player {{player_id}} (app: {{player_app}})",
        f"""
        SELECT DISTINCT t.id AS table_id, p.id AS player_id, t.app_id AS table_app, p.app_id AS player_app
        FROM {rows} AS found
        JOIN tables_table AS t ON t.id = found.{column} JOIN accounts_player AS p ON p.id = found.player_id
        WHERE coalesce(t.app_id, 0) <> coalesce(p.app_id, 0)
        """,
    )
    for what, rows, column in (
        ("money", "accounts_transfer", '"table"'),
        ("hands", "tables_hand", "table_id"),
        ("a seat", "tables_seat", "table_id"),
    )
)
