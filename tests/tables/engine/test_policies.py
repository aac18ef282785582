from itertools import product

import pytest

from tables.engine.policies import policies_for
from tests.support.felt import Felt, copy_felt, private_felt, solo_felt


@pytest.mark.parametrize(
    ("table", "takes_joins", "inherits_rules"),
    [
        pytest.param(Felt, True, False, id="listed"),
        pytest.param(lambda: Felt(practice=True), True, False, id="practice"),
        pytest.param(lambda: Felt(hot_seat=["North"]), False, False, id="hot seat"),
        pytest.param(copy_felt, True, True, id="copy"),
        pytest.param(private_felt, True, True, id="private"),
        pytest.param(solo_felt, False, True, id="solo"),
    ],
)
def test_which_tables_take_joins_and_which_inherit_their_rules(table, takes_joins, inherits_rules):
    policies = table().state.policies
    assert (policies.seating.takes_joins, policies.rules.inherited) == (takes_joins, inherits_rules)


def test_of_all_stored_flags_only_a_tournaments_table_with_ledger_chips_is_a_pool():
    for flags in product([False, True], repeat=9):
        practice, of_tournament = flags[2], flags[8]
        assert policies_for(*flags).is_pool == (of_tournament and not practice)
