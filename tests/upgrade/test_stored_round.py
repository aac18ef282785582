"""Databases as a release left them, in mid-round, must open whole and play on.

Each dump has the players `first` and `second` at the table `test`. One round is settled. In the second, `first` has
lost insurance, split eights and doubled the first of them, and is awaited on the other; `second` has yet to play.
"""

import gzip
from decimal import Decimal
from pathlib import Path

import pytest

from tests.support.callers import Caller
from tests.upgrade.stored_floor import STORE, restore

DUMPS = sorted(Path(__file__).parent.glob(f"*-{STORE}.sql.gz"))


@pytest.mark.parametrize("dump", DUMPS, ids=lambda path: path.name)
def test_it_is_migrated_and_its_round_finished(empty_site, dump):
    restore(empty_site, gzip.decompress(dump.read_bytes()).decode())
    server = empty_site.serve("--no-clock")
    first, second = (
        Caller(server.http, token=server.visitor.post("/tokens", username=name, password="stored password")["token"])
        for name in ("first", "second")
    )
    view = first.get("/tables/test")
    assert [hand["cards"][0] for hand in view["seats"][0]["hands"]] == ["8S", "8H"]
    assert (view["seats"][0]["stake"], view["seats"][1]["hands"][0]["cards"]) == ("75.00", [None, None])
    assert [hand["net"] for hand in first.get("/tables/test/rounds/1")["hands"]] == ["10.00", "-10.00"]

    first.send("POST", "/tables/test/stand")  # or, if its deadline has passed by now, the time-out stands
    view = second.post("/tables/test/stand")
    assert (view["dealer"]["cards"], view["seats"][1]["stake"]) == (["AS", "7D"], "70.00")
    totals = [hand["total"] for hand in view["seats"][0]["hands"]]
    won = sum(bet * ((total > 18) - (total < 18)) for bet, total in zip((20, 10), totals, strict=True))
    assert Decimal(view["seats"][0]["stake"]) == 105 + won
    assert empty_site.run("audit").returncode == 0
