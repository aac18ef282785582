import pytest

from benchmarks.kills.__main__ import run_kills
from tests.support.irc import NGIRCD
from tests.support.programs import require


@pytest.mark.slow
def test_the_bots_coins_agree_with_the_books_after_kills(site):
    require(NGIRCD)
    faults, kills, stakes = run_kills(site, rounds=15)
    assert faults == []
    assert kills
    assert stakes["paid_out"] >= 15
