"""Checks hands against the ledger: each is paid once, by the right party, and nothing else is paid."""

from tables.audit.check import PAYMENT_KINDS, WHICH_HAND, Check

# Every bet outside practice tables, with the reference of its payment and the two accounts that it is between.
_BETS = """
    SELECT h.table_id, h.round, h.seat, h.kind, h."index", h.outcome, h.net,
        h.table_id || '/' || h.round || '/' || h.seat || '/' || h.kind || '/' || h."index" AS reference,
        'chips:' || h.table_id || ':' || h.player_id AS player,
        coalesce('chips:' || h.table_id || ':' || dealing.player_id, 'house:' || h.table_id) AS dealer
    FROM tables_hand AS h
    JOIN tables_table AS t ON t.id = h.table_id AND NOT t.practice
    LEFT JOIN tables_hand AS dealing
        ON dealing.table_id = h.table_id AND dealing.round = h.round AND dealing.seat = 0 AND dealing.kind = 'dealing'
    WHERE h.kind <> 'dealing'
"""
# What the payment gave the player. Null if the payment is missing or does not match this bet.
_PLAYERS_GAIN = """
    CASE WHEN paid.kind = bet.kind AND paid."table" = bet.table_id THEN CASE
        WHEN paid.source_id = bet.dealer AND paid.target_id = bet.player THEN paid.amount
        WHEN paid.source_id = bet.player AND paid.target_id = bet.dealer THEN -paid.amount
    END END
"""

CHECKS = (
    Check(
        "payments",
        WHICH_HAND + " should bring {player} {net:money} from {dealer},"
        " and the ledger moves {amount:money} from {source_id} to {target_id}",
        f"""
        SELECT bet.*, paid.amount, paid.source_id, paid.target_id
        FROM ({_BETS}) AS bet LEFT JOIN accounts_transfer AS paid ON paid.reference = bet.reference
        WHERE coalesce(bet.outcome, '') <> 'void' AND CASE
            WHEN coalesce(bet.net, 0) = 0 THEN paid.id IS NOT NULL
            ELSE coalesce({_PLAYERS_GAIN}, 0) <> bet.net
        END
        """,
    ),
    Check(
        "voids",
        WHICH_HAND + " is void, with {paid:money} paid from {payer} and {undone:money} returned to {payee}",
        f"""
        SELECT bet.*, paid.amount AS paid, paid.source_id AS payer, undone.amount AS undone, undone.target_id AS payee
        FROM ({_BETS}) AS bet
        LEFT JOIN accounts_transfer AS paid ON paid.reference = bet.reference
        LEFT JOIN accounts_transfer AS undone ON undone.reference = bet.reference || '/void'
        WHERE bet.outcome = 'void' AND (paid.id IS NOT NULL OR undone.id IS NOT NULL) AND NOT coalesce(
            {_PLAYERS_GAIN} IS NOT NULL AND undone.kind = 'void' AND undone.amount = paid.amount
                AND undone.source_id = paid.target_id AND undone.target_id = paid.source_id,
            FALSE
        )
        """,
    ),
    Check(
        "stray payments",
        "transfer {id} of {amount:money} is for {reference}, and no hand calls for it",
        f"""
        SELECT paid.id, paid.amount, paid.reference
        FROM (
            SELECT reference FROM accounts_transfer WHERE kind IN {PAYMENT_KINDS}
            EXCEPT SELECT reference FROM ({_BETS}) AS bet
            EXCEPT SELECT reference || '/void' FROM ({_BETS}) AS bet WHERE outcome = 'void'
        ) AS stray JOIN accounts_transfer AS paid ON paid.reference = stray.reference
        """,
    ),
    Check(
        "double payments",
        "{reference} was paid {times} times",
        """
        SELECT reference, count(*) AS times FROM accounts_transfer
        WHERE reference IS NOT NULL GROUP BY reference HAVING count(*) > 1
        """,
    ),
)
