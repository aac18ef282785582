"""Checks that the chips on the tables are backed by the ledger, and that every bet was recorded."""

from tables.audit.check import comparison

_RUNNING = "SELECT table_id, number FROM tables_round WHERE settled_at IS NULL"

CHECKS = (
    comparison(
        "stakes",
        "account {account} holds {found_cents:money}, for {due_cents:money} in a seat's stake and bet",
        key="account",
        found="SELECT key, balance FROM accounts_account WHERE substr(key, 1, 6) = 'chips:'",
        due="""
            SELECT 'chips:' || table_id || ':' || player_id, stake + bet
            FROM tables_seat JOIN tables_table AS t ON t.id = table_id WHERE NOT t.practice
        """,
    ),
    comparison(
        "live bets",
        "table {table_id} round {round} seat {seat} has {found_cents:money} at risk,"
        " and {due_cents:money} on unpaid hands",
        key="table_id round seat",
        found=f"""
            SELECT s.table_id, r.number, s.number, s.bet
            FROM ({_RUNNING}) AS r JOIN tables_seat AS s ON s.table_id = r.table_id
        """,
        due="SELECT table_id, round, seat, bet FROM tables_hand WHERE net IS NULL",
    ),
    comparison(
        "bets",
        "table {table_id} round {round} seat {seat} (player {player_id}) has bets of {found_cents:money},"
        " for {due_cents:money} staked",
        key="table_id round seat player_id",
        found="SELECT table_id, round, seat, player_id, amount FROM tables_bet",
        # Until the deal, a bet has no hand yet.
        due=f"""
            SELECT table_id, round, seat, player_id, bet FROM tables_hand WHERE kind <> 'dealing'
            UNION ALL
            SELECT table_id,
                (SELECT coalesce(max(r.number), 0) + 1 FROM tables_round AS r WHERE r.table_id = s.table_id),
                number, player_id, bet
            FROM tables_seat AS s
            WHERE bet <> 0 AND NOT EXISTS (SELECT 1 FROM ({_RUNNING}) AS r WHERE r.table_id = s.table_id)
        """,
    ),
)
