"""Checks that hands agree with their rounds, their bets and a player who dealt them, and that events have no gap."""

from tables.audit.check import WHICH_HAND, Check, comparison

CHECKS = (
    Check(
        "hands",
        WHICH_HAND + " {flaw}",
        """
        SELECT * FROM (
            SELECT h.table_id, h.round, h.seat, h.kind, h."index", CASE
                WHEN r.id IS NULL THEN 'belongs to no round'
                WHEN r.settled_at IS NOT NULL AND h.net IS NULL THEN 'is unpaid in a settled round'
                WHEN r.void <> (coalesce(h.outcome, '') = 'void') THEN 'and its round differ on being void'
                WHEN h.dealt_at <> r.dealt_at THEN 'and its round differ on the time of the deal'
                WHEN h.practice <> t.practice THEN 'and its table differ on being for practice'
            END AS flaw
            FROM tables_hand AS h
            JOIN tables_table AS t ON t.id = h.table_id
            LEFT JOIN tables_round AS r ON r.table_id = h.table_id AND r.number = h.round
        ) AS hands WHERE flaw IS NOT NULL
        """,
    ),
    Check(
        "results",
        WHICH_HAND + " has the outcome {outcome} and a net of {net:money} on a bet of {bet:money}",
        """
        SELECT table_id, round, seat, kind, "index", outcome, net, bet FROM tables_hand
        WHERE NOT coalesce(CASE
            WHEN outcome IS NULL THEN net IS NULL
            WHEN outcome IN ('win', 'blackjack') THEN net > 0
            WHEN outcome IN ('push', 'void') THEN net = 0
            WHEN outcome = 'lose' AND kind = 'dealing' THEN net < 0
            WHEN outcome = 'lose' AND kind = 'tournament' THEN net < 0 AND net >= -bet
            WHEN outcome = 'lose' THEN net = -bet
            WHEN outcome = 'surrender' THEN net = bet / 2 - bet OR (net = bet / 200 * 100 - bet AND table_id IN (
                SELECT t.id FROM tables_table AS t JOIN accounts_app AS app ON app.id = app_id WHERE whole_amounts
            ))
        END, FALSE)
        """,
    ),
    comparison(
        "dealers",
        "table {table_id} round {round} has a dealer's net of {found_net:money} on {found_bet:money},"
        " and its hands make it {due_net:money} on {due_bet:money}",
        key="table_id round",
        sums="net bet",
        found="SELECT table_id, round, coalesce(net, 0), bet FROM tables_hand WHERE kind = 'dealing'",
        due="""
            SELECT h.table_id, h.round, -h.net, h.bet FROM tables_hand AS dealing
            JOIN tables_hand AS h ON h.table_id = dealing.table_id AND h.round = dealing.round
            WHERE dealing.kind = 'dealing' AND h.kind <> 'dealing' AND h.net IS NOT NULL
        """,
    ),
    # The oldest events may have been pruned, even all of them.
    Check(
        "events",
        "table {table_id} is at version {version}, and has {kept} events from {oldest} to {newest}",
        """
        SELECT log.*, t.version FROM (
            SELECT table_id, count(*) + coalesce(sum(earlier_count), 0) AS kept,
                min(number - coalesce(earlier_count, 0)) AS oldest, max(number) AS newest
            FROM tables_event GROUP BY table_id
        ) AS log JOIN tables_table AS t ON t.id = log.table_id
        WHERE newest <> t.version OR kept <> newest - oldest + 1 OR oldest < 1
        """,
    ),
)
