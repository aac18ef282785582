from datetime import datetime

import pytest

from blackjack_api.values.times import to_milliseconds
from tables.play.store import optimistic_reads, states
from tests.support.stored import stack_cards

WIN, LOSS = "KS 9C QH 9D", "KS TC 8H TD"


@pytest.fixture
def set_clock(monkeypatch):
    """Tables then see this time, on either database. Turns must be answered before it is set again."""
    read = states.snapshot_of

    def set_to(moment):
        now = to_milliseconds(datetime.fromisoformat(moment) if isinstance(moment, str) else moment)
        for module in (states, optimistic_reads):
            monkeypatch.setattr(module, "snapshot_of", lambda *row: read(*row)._replace(now=now))

    return set_to


def play(player, cards, *moves, amount=10, table="/tables/@me"):
    """One round, which stands unless moves are named. Returns the last view."""
    stack_cards(f"/tables/{player.get(table)['id']}", cards)
    view = player.post(f"{table}/bet", amount=amount)
    for move in moves or ["stand"]:
        body = {"take": move == "insurance"} if "insurance" in move else {}
        view = player.post(f"{table}/{move.removeprefix('no_')}", **body)
    return view
