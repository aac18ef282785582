import sys

import pytest

from tests.support.callers import sit_and_bet
from tests.support.docs import code_blocks

pytestmark = pytest.mark.any_database


def test_the_manuals_tiny_variant_is_played_over_http(site):
    (variant,) = code_blocks("docs/architecture.md", "python")
    program = site.folder / "with_high_card.py"
    program.write_text(f"{variant}\nfrom blackjack_api.cli import main\nmain()\n")
    server = site.serve(command=(sys.executable, program, "serve"))
    quick, idle = server.register(), server.register()
    table = quick.open_table("8S KD 2C", variant="highcard", pays=3)
    sit_and_bet(table, quick, idle)
    assert quick.get(table)["you"]["actions"] == ["flip"]
    quick.refused("illegal_move", f"{table}/hit")
    quick.post(f"{table}/flip")
    idle.post(f"{table}/leave")
    (record,) = quick.all_of(f"{table}/rounds")
    assert [(hand["cards"], hand["net"]) for hand in record["hands"]] == [(["KD"], "30.00"), (["2C"], "-10.00")]
    assert "/api/v1/tables/{id}/flip" in quick.get("/schema")["paths"]
