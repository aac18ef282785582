import pytest

from tests.support.felt import Felt


@pytest.mark.parametrize(
    ("buy_in", "min_bet", "stake"), [("30", 1, "30.00"), (None, 1, "1000.00"), (None, 2000, "2000.00")]
)
def test_the_stake_is_what_was_asked_for_or_else_a_thousand_and_at_least_one_bet(buy_in, min_bet, stake):
    felt = Felt(practice=True, min_bet=min_bet, max_bet=2000)
    felt.join(1, buy_in)
    assert felt.seat()["stake"] == stake


def test_the_chips_are_free_and_touch_no_bankroll():
    felt = Felt("KD 9S QD 9H", practice=True)
    felt.bankrolls[1] = 0
    felt.deal().moves("stand").top_up(1, "5")
    assert felt.seat()["stake"] == "1105.00"
    felt.leave(1)
    assert (felt.bankrolls[1], felt.bankroll_transfers, felt.payments) == (0, [], [])
