import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from accounts.models import Player, Policy
from tests.support.callers import Caller

KEY = {"Idempotency-Key": "twenty-characters-20"}


def test_any_display_name_gets_a_username(visitor):
    for typed, username, shown in [
        ("José", "jose", "José"),
        ("Jose\u0301", "jose_[0-9a-f]{4}", "José"),
        (" Mary Ann\r\n", "mary_ann", "Mary Ann"),
        ("Mary-Ann", "Mary-Ann", "Mary-Ann"),
        ("mary-ann", "mary_ann_[0-9a-f]{4}", "mary-ann"),
        ("山田", "player_[0-9a-f]{4}", "山田"),
        ("🃏" * 32, "player_[0-9a-f]{4}", "🃏" * 32),
        ("é" * 32, "e{24}", "é" * 32),
    ]:
        new = visitor.post("/players", display_name=typed)
        me = Caller(visitor.transport, token=new["token"]).get("/me")
        assert re.fullmatch(username, me["username"]), typed
        assert (new["username"], new["display_name"], me["display_name"]) == (me["username"], shown, shown)
    both = visitor.post("/players", username="zed", display_name="Zoë")
    assert (both["username"], both["display_name"]) == ("zed", "Zoë")


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ({"display_name": " "}, "field_required"),
        ({"display_name": "Ádmin"}, "name_of_staff"),
        ({"display_name": "The Dealer"}, "name_reserved"),
        ({"display_name": "x" * 33}, "wrong_length"),
        ({"display_name": "first", "password": "short"}, "password_too_short"),
    ],
)
def test_a_bad_name_or_password_is_refused(visitor, player, body, reason):
    assert visitor.refused("invalid", "/players", body)["reason"] == reason
    assert Player.objects.count() == 1


@pytest.mark.parametrize("name", ["José", "山田", "first"])
def test_a_repeat_gets_the_same_player_and_another_key_another(visitor, player, name):
    def sign_up(key):
        return visitor.send("POST", "/players", {"display_name": name}, key).json()["username"]

    first = sign_up(KEY)
    assert sign_up({"Idempotency-Key": "twenty-characters-21"}) != first
    Player.objects.filter(username=player.name).update(username="moved")  # which frees the nearest username
    assert sign_up(KEY) == first
    Policy(open_registration=False).save()
    assert (sign_up(KEY), Player.objects.count()) == (first, 3)


def test_copies_in_flight_all_get_the_one_player(server):
    with ThreadPoolExecutor(8) as pool:
        answers = list(
            pool.map(lambda _: server.visitor.send("POST", "/players", {"display_name": "李"}, KEY), range(8))
        )
    assert len({each.json()["username"] for each in answers}) == 1
