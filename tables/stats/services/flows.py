"""Sums the chips that have passed between players, which happens only where one of them deals."""

from collections import Counter
from typing import NamedTuple

from blackjack_api.core.db.sql import as_stored, fetch_all
from blackjack_api.values.times import to_datetime
from tables.engine.state import DEALER
from tables.engine.variants import VARIANTS
from tables.models import DAY

# The subquery finds who played a player-dealt game at which table, so that only those players' hands are read.
# CROSS JOIN makes SQLite join the tables in the order written.
_BY_PAIR = f"""
    SELECT hand.player_id, dealing.player_id, sum(hand.net), count(*)
    FROM (
        SELECT DISTINCT sums.player_id, sums.table_id FROM tables_sums AS sums CROSS JOIN tables_table AS t
        WHERE sums.span = {DAY} AND sums.start >= %s AND sums.start < %s
            AND t.id = sums.table_id AND t.variant IN ({{games}})
    ) AS played CROSS JOIN tables_hand AS hand CROSS JOIN tables_hand AS dealing
    WHERE hand.player_id = played.player_id AND hand.table_id = played.table_id
        AND hand.dealt_at >= %s AND hand.dealt_at < %s AND hand.kind <> 'dealing' AND hand.outcome <> 'void'
        AND dealing.table_id = hand.table_id AND dealing.round = hand.round
        AND dealing.seat = {DEALER} AND dealing.kind = 'dealing'
    GROUP BY 1, 2
"""


class Flow(NamedTuple):
    """The net amount that passed between two players, whichever of them dealt."""

    loser: int
    winner: int
    amount: int
    hands: int


def read_flows(start: int, end: int) -> list[Flow]:
    """Return the flows from the hands dealt between two instants, largest first."""
    games = [name for name, variant in VARIANTS.items() if variant.player_deals]
    sql = _BY_PAIR.format(games=", ".join(["%s"] * len(games)))
    lost: Counter[tuple[int, int]] = Counter()  # what the first player lost to the second
    hands: Counter[tuple[int, int]] = Counter()
    period = [as_stored(to_datetime(each)) for each in (start, end)]
    for player, dealer, net, count in fetch_all(sql, [start - start % DAY, end, *games, *period]):
        lost.update({(dealer, player): int(net), (player, dealer): -int(net)})
        hands.update({(dealer, player): count, (player, dealer): count})
    flows = [Flow(*pair, amount, hands[pair]) for pair, amount in lost.items() if amount > 0]
    return sorted(flows, key=lambda flow: (-flow.amount, flow))
