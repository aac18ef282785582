"""Checks tournaments: each fee is held until the end, and then the whole pool is paid by rank, or all fees go back.

The other checks tie a pool's seats and results to the ledger, as they do for any table.
"""

from tables.audit.check import Check, comparison

_ENTRANTS = "tables_entrant AS e JOIN tables_tournament AS t ON t.id = e.tournament_id"
_AT_POOL = "JOIN tables_table AS pool ON pool.id = table_id AND pool.tournament_id IS NOT NULL AND NOT pool.practice"
_RANKED = "t.ended_at IS NOT NULL AND t.status <> 'cancelled'"
_WHO = "tournament {tournament} player {player}"

CHECKS = (
    comparison(
        "tournaments",
        "tournament {tournament} counts {found_entrants} entrants, and has {due_entrants}",
        key="tournament",
        sums="entrants",
        found="SELECT id, entrants FROM tables_tournament",
        due="SELECT tournament_id, 1 FROM tables_entrant",
    ),
    comparison(
        "tournaments",
        _WHO + " has {found_cents:money} in the pool, for an unsettled fee of {due_cents:money}",
        key="tournament player",
        found=f"SELECT pool.tournament_id, player_id, stake + bet FROM tables_seat {_AT_POOL}",
        due=f"SELECT t.id, e.player_id, t.entry_fee FROM {_ENTRANTS} WHERE NOT e.settled",
    ),
    comparison(
        "tournaments",
        "tournament {tournament} gives prizes of {found_cents:money}, from a pool of {due_cents:money}",
        key="tournament",
        found="SELECT tournament_id, coalesce(prize, 0) FROM tables_entrant",
        due=f"SELECT id, entrants * entry_fee + added FROM tables_tournament AS t WHERE {_RANKED}",
    ),
    comparison(
        "tournaments",
        _WHO + " has {found_results} results with a net of {found_net:money},"
        " and should have {due_results} with {due_net:money}",
        key="tournament player",
        sums="results net",
        found=f"SELECT pool.tournament_id, player_id, 1, net FROM tables_hand {_AT_POOL}",
        due=f"SELECT t.id, e.player_id, 1, e.prize - t.entry_fee FROM {_ENTRANTS} WHERE e.settled AND {_RANKED}",
    ),
    Check(
        "tournaments",
        _WHO + " {flaw}",
        f"""
        SELECT * FROM (
            SELECT t.id AS tournament, e.player_id AS player, CASE
                WHEN coalesce(t.app_id, 0) <> coalesce(p.app_id, 0) THEN 'is of another world'
                WHEN t.settled AND NOT e.settled THEN 'was left out when it was settled'
                WHEN t.ended_at IS NULL AND e.settled THEN 'was settled before its end'
                WHEN {_RANKED} AND coalesce(e.rank, 0)
                    <> rank() OVER (PARTITION BY t.id ORDER BY e.stage DESC, e.chips DESC, e.lasted DESC)
                    THEN 'has a rank that does not follow from the stacks'
            END AS flaw
            FROM {_ENTRANTS} JOIN accounts_player AS p ON p.id = e.player_id
        ) AS entrants WHERE flaw IS NOT NULL
        """,
    ),
)
