"""Checks the ledger alone. Account keys are rebuilt here in SQL, so that a bug in the code that makes them shows."""

from tables.audit.check import PAYMENT_KINDS, Check, comparison

_BANKROLL = "'bankroll:' || player_id"
# The mint of the player's tenant: their app's, or the public one.
_MINT = "(SELECT coalesce('mint:app:' || app_id, 'mint') FROM accounts_player WHERE id = player_id)"
_CHIPS = """'chips:' || "table" || ':' || player_id"""
_CASHIER = """'cashier:' || "table\""""
_IS_CHIPS = """substr({}, 1, length("table") + 7) = 'chips:' || "table" || ':'"""
_BETWEEN_USERS = "FROM accounts_transfer WHERE kind = 'transfer'"

CHECKS = (
    Check(
        "total",
        "the accounts add up to {total:money}, not to zero",
        "SELECT total FROM (SELECT sum(balance) AS total FROM accounts_account) AS accounts WHERE total <> 0",
    ),
    comparison(
        "balances",
        "account {account} holds {found_cents:money}, and its postings add up to {due_cents:money}",
        key="account",
        found="SELECT key, balance FROM accounts_account",
        due="""
            SELECT target_id, sum(amount) FROM accounts_transfer GROUP BY target_id
            UNION ALL SELECT source_id, -sum(amount) FROM accounts_transfer GROUP BY source_id
        """,
    ),
    Check(
        "running balances",
        "transfer {id} leaves bankroll:{player_id} with {balance:money}, and should with {due:money}",
        f"""
        SELECT * FROM (
            SELECT id, player_id, balance,
                coalesce(lag(balance) OVER (PARTITION BY player_id ORDER BY id), 0)
                    + CASE WHEN target_id = {_BANKROLL} THEN amount ELSE -amount END AS due
            FROM accounts_transfer WHERE player_id IS NOT NULL
        ) AS chain WHERE balance IS NULL OR balance <> due
        """,
    ),
    Check(
        "transfers",
        "transfer {id} of {amount:money} from {source_id} to {target_id} is no proper {kind}",
        f"""
        SELECT id, kind, amount, source_id, target_id FROM accounts_transfer
        WHERE amount <= 0 OR NOT coalesce(CASE
            WHEN kind IN {PAYMENT_KINDS}
                THEN player_id IS NULL AND reference IS NOT NULL AND "table" IS NOT NULL
            WHEN kind IN ('buy_in', 'top_up') THEN source_id = {_BANKROLL} AND target_id = {_CHIPS}
            WHEN kind = 'cash_out' THEN source_id = {_CHIPS} AND target_id = {_BANKROLL}
            WHEN kind = 'pay_in' THEN source_id = {_CASHIER} AND {_IS_CHIPS.format("target_id")}
            WHEN kind = 'payout' THEN target_id = {_CASHIER} AND {_IS_CHIPS.format("source_id")}
            WHEN kind IN ('adjustment', 'transfer') AND target_id = {_MINT} THEN source_id = {_BANKROLL}
            WHEN kind IN ('grant', 'refill', 'adjustment', 'transfer')
                THEN source_id = {_MINT} AND target_id = {_BANKROLL}
        END, FALSE)
        """,
    ),
    comparison(
        "transfers between users",
        "{pair} pays {found_cents:money} into {mint}, and takes {due_cents:money} out",
        key="pair mint",
        found=f"SELECT replace(reference, '/from', ''), target_id, amount {_BETWEEN_USERS} AND source_id = {_BANKROLL}",
        due=f"SELECT replace(reference, '/to', ''), source_id, amount {_BETWEEN_USERS} AND target_id = {_BANKROLL}",
    ),
    Check(
        "practice",
        "transfer {id} of {amount:money} is for {table}, which is a practice table or none at all",
        """
        SELECT id, amount, "table" FROM accounts_transfer AS transfer
        WHERE "table" IS NOT NULL
            AND NOT EXISTS (SELECT 1 FROM tables_table AS t WHERE t.id = transfer."table" AND NOT t.practice)
        """,
    ),
)
