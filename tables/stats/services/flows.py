"""Chips that have passed between players, which they do only where one of them deals."""

from typing import NamedTuple

from django.db import connection

from blackjack_api.values.times import to_datetime
from tables.engine.state import DEALER
from tables.engine.variants import VARIANTS
from tables.models import DAY

# The sums of the days say who played such a game and where, so no other hand is read.
# SQLite takes CROSS JOIN as the order to go in.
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
    """All that passed between two players, whichever of them dealt."""

    loser: int
    winner: int
    amount: int
    hands: int


def read_flows(start: int, end: int) -> list[Flow]:
    """Of the hands dealt between two midnights (UTC), the largest first."""
    games = [name for name, variant in VARIANTS.items() if variant.player_deals]
    period = [connection.ops.adapt_datetimefield_value(to_datetime(each)) for each in (start, end)]
    pairs: dict[tuple[int, int], tuple[int, int]] = {}  # by the lower id and the higher: what the lower won, and hands
    with connection.cursor() as cursor:
        cursor.execute(_BY_PAIR.format(games=", ".join(["%s"] * len(games))), [start, end, *games, *period])
        for player, dealer, net, hands in cursor.fetchall():
            pair, won = ((player, dealer), int(net)) if player < dealer else ((dealer, player), -int(net))
            won_before, hands_before = pairs.get(pair, (0, 0))
            pairs[pair] = won_before + won, hands_before + hands
    flows = [
        Flow(higher, lower, won, hands) if won > 0 else Flow(lower, higher, -won, hands)
        for (lower, higher), (won, hands) in pairs.items()
        if won
    ]
    return sorted(flows, key=lambda flow: (-flow.amount, flow))
