import pytest

from blackjack_api.values.names import parse_display_name, shown_name


@pytest.mark.parametrize(
    "name",
    ["Zoë", "名前" * 16, "سلم", "مي\u200cخر", "👩\u200d👩\u200d👧", "<b>=1+1", "Dealer's friend", "Housse", "7"],
)
def test_any_script_is_kept_as_it_is(name):
    assert parse_display_name(name) == name


@pytest.mark.parametrize(("typed", "kept"), [(" Zoe\u0308\u00a0\n", "Zoë"), ("", ""), ("  ", "")])
def test_a_name_as_people_type_it(typed, kept):
    assert parse_display_name(typed) == kept


@pytest.mark.parametrize(
    "name",
    [5, "x" * 33, "a\nb", "a\x1b[2J", "a\u202eb", "a\u200fb", "a\u2066b", "a\ud800", "\u200b", "\u3164", "\u0301"],
    ids=ascii,
)
def test_what_is_no_name(name):
    with pytest.raises(ValueError, match=r"Give|not printable"):
        parse_display_name(name)


@pytest.mark.parametrize(
    "name",
    ["Dealer", "THE HOUSE", "d e a l e r", "★Dealer★", "Dealer!", "D3a1er", "DeaIer", "De\u0430l\u0435r", "Déaler",
     "\uff24ealer", "Dea\u200bler", "Dealer\u3164", "Hou$e", "house-dealer"],
    ids=ascii,
)  # fmt: skip
def test_nobody_passes_for_the_house(name):
    with pytest.raises(ValueError, match="dealer"):
        parse_display_name(name)


def test_a_username_is_shown_until_a_name_is_set():
    shown = [shown_name(*names) for names in (("north", ""), ("north", "Zoë"), ("the_dealer", ""))]
    assert shown == ["north", "Zoë", "the_dealer (player)"]
