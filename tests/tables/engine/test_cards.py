import pytest

from tables.engine.cards import MAX_CARDS, count, in_any_suit, parse_card, parse_cards, parse_hand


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


@pytest.mark.parametrize("text", ["", "1S", "11S", "AX", "ASS", "A", "2xAS", "a\u017f", 7, None])
def test_what_is_no_card_is_refused(text):
    with pytest.raises(ValueError, match="rank"):
        parse_card(text)


@pytest.mark.parametrize(
    ("written", "cards"),
    [
        ("as, 10h;7  k", "AS TH 7 K"),
        (["AS", "10S", 10, "2x5 3*qh"], "AS TS T 5 5 QH QH QH"),
        ("A♠ 10♥\N{VARIATION SELECTOR-16} 2\N{MULTIPLICATION SIGN}9", "AS TH 9 9"),
        (10, "T"),
        (" ", ""),
    ],
)
def test_a_list_may_have_bare_ranks_and_copies(written, cards):
    assert parse_cards(written) == parse_hand(written) == cards.split()


@pytest.mark.parametrize("written", ["16", "AS KX", "2-6", "-3xA", "xA", [None], [True], [["A"]]])
def test_a_list_with_anything_else_is_refused(written):
    with pytest.raises(ValueError, match="is no card"):
        parse_cards(written)


def test_a_hand_may_be_joined_by_hyphens():
    assert in_any_suit(parse_hand("A-10h")) == ["AS", "TH"]


def test_a_list_is_no_longer_than_the_largest_shoe():
    assert len(parse_cards(f"{MAX_CARDS}xA")) == MAX_CARDS
    with pytest.raises(ValueError, match="at most 5,200 cards"):
        parse_cards(["5200xA", "2"])
