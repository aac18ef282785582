import pytest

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
