import pytest

from tables.engine.cards import count, parse_card


@pytest.mark.parametrize(
    ("cards", "total", "soft"),
    [
        ("", 0, False),
        ("AS", 11, True),
        ("AS AH", 12, True),
        ("AS KH", 21, True),
        ("AS 6H TD", 17, False),
        ("AS AH TD", 12, False),
        ("AS AH AD AC 7S", 21, True),
        ("JS QH 2D", 22, False),
        ("2S 3S 4S 5S 6S 7S 8S 9S TS", 54, False),
    ],
)
def test_a_hand_counts_one_ace_high_where_it_fits(cards, total, soft):
    assert count(cards.split()) == (total, soft)


@pytest.mark.parametrize(("text", "card"), [("as", "AS"), ("10h", "TH"), (" Kd ", "KD")])
def test_cards_are_read_as_people_type_them(text, card):
    assert parse_card(text) == card


@pytest.mark.parametrize("text", ["", "1S", "11S", "AX", "ASS", "a\u017f", 7, None])
def test_what_is_no_card_is_refused(text):
    with pytest.raises(ValueError, match="rank"):
        parse_card(text)
