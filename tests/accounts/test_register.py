import pytest


def test_a_new_player_has_a_grant_in_the_ledger(visitor):
    response = visitor.send("POST", "/players", {"username": " Player_1 "})
    visitor.token = response.json()["token"]
    assert (response.status_code, response.json()["username"], response.json()["bankroll"]) == (
        201,
        "Player_1",
        "1000.00",
    )
    (line,) = visitor.all_of("/me/ledger")
    assert (line["kind"], line["amount"], line["balance"], line["table"]) == ("grant", "1000.00", "1000.00", None)


def test_a_name_is_taken_in_every_case(visitor, player):
    assert "taken" in visitor.refused("invalid", "/players", {"username": "FIRST"})["errors"]["username"][0]


@pytest.mark.parametrize("name", ["", "two words", "f\u0456rst", "a" * 33, "-dash", "<b>", "a\x00", 7, None])
def test_a_name_is_short_plain_ascii(visitor, name):
    assert list(visitor.refused("invalid", "/players", {"username": name})["errors"]) == ["username"]
