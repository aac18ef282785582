"""Checks apps with their own currency: for each user, what was paid in less the payouts is in play, or was lost."""

from tables.audit.check import Check, comparison

_OWN_APPS = "SELECT id FROM accounts_app WHERE currency = 'own'"
_AT_OWN_TABLES = f"JOIN tables_table AS t ON t.id = table_id AND NOT t.practice AND t.app_id IN ({_OWN_APPS})"
_CHIPS = "'chips:' || table_id || ':' || player_id"

CHECKS = (
    comparison(
        "own currency",
        "account {account} was paid {found_cents:money} more than it paid out, for {due_cents:money} in play or lost",
        key="account",
        found="""
            SELECT target_id, amount FROM accounts_transfer WHERE kind = 'pay_in'
            UNION ALL SELECT source_id, -amount FROM accounts_transfer WHERE kind = 'payout'
        """,
        due=f"""
            SELECT {_CHIPS}, stake + bet FROM tables_seat {_AT_OWN_TABLES}
            UNION ALL SELECT {_CHIPS}, -net FROM tables_playertally {_AT_OWN_TABLES}
        """,
    ),
    Check(
        "own currency",
        "transfer {id} changes the bankroll of player {player_id}, whose app has its own currency",
        f"""
        SELECT transfer.id, player_id FROM accounts_transfer AS transfer
        JOIN accounts_player AS player ON player.id = player_id WHERE player.app_id IN ({_OWN_APPS})
        """,
    ),
)
