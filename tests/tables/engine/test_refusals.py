"""A refusal of input names the field at fault, so that a client can point at it."""

import pytest

from tests.support.felt import DEALER, Felt, refused


def pontoon():
    felt = Felt("KD 9S", variant="pontoon")
    felt.join(DEALER, dealer=True)
    return felt


@pytest.mark.parametrize(
    ("field", "attempt"),
    [
        ("amount", lambda: Felt().deal(bet="501")),
        ("amount", lambda: pontoon().deal().move(1, "buy", "51")),
        ("buy_in", lambda: Felt().join(1, "0.99")),
        ("dealer", lambda: Felt().join(1, dealer=True)),
        ("seat", lambda: Felt().join(1, seat=8)),
        ("seat", lambda: pontoon().join(1, seat=1, dealer=True)),
        ("seat", lambda: Felt(hot_seat=["north"]).leave(1, seat=2)),
        ("players", lambda: Felt(hot_seat=["north", "north"])),
        ("players", lambda: Felt(hot_seat=["north", "south"], seats=1)),
        ("rules", lambda: Felt(decks=0)),
    ],
)
def test_invalid_input_names_its_field(field, attempt):
    with refused("invalid") as error:
        attempt()
    assert list(error.value.errors) == [field]


def test_a_dealers_stake_that_is_too_small_names_the_buy_in():
    with refused("dealer_cannot_cover") as error:
        pontoon().join(1, "41.99", dealer=True)
    assert list(error.value.errors) == ["buy_in"]
