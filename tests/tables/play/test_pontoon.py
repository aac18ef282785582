import pytest

from accounts.models import Account
from tables.play.services.deadlines import Deadlines
from tests.support.callers import sit_and_bet
from tests.support.forms import submit
from tests.support.stored import let_pass, real_table


def test_an_idle_dealer_is_played_out_and_real_money_moves_between_the_players(staff, player, other, visitor):
    table = real_table(staff, "KD KC 2S 6D 9C 4H QH KS 8S", variant="pontoon", idle_rounds=1)
    assert staff.post(f"{table}/join", dealer=True, buy_in=500)["you"]["seat"] == 0
    sit_and_bet(table, player, other)
    player.post(f"{table}/hit")
    other.post(f"{table}/buy", amount=5)
    staff.post(f"{table}/hit")
    player.post(f"{table}/hit")
    other.post(f"{table}/stand")
    let_pass(table, 600)
    Deadlines().sweep()

    assert [(me["bankroll"], me["in_play"]) for me in (each.get("/me") for each in (staff, player, other))] == [
        ("995.00", "0.00"),
        ("900.00", "90.00"),
        ("900.00", "115.00"),
    ]
    assert not Account.objects.filter(key__startswith="house").exists()
    hands = visitor.get(f"{table}/rounds/1")["hands"]
    assert [(hand["player"], hand["kind"], hand["net"]) for hand in hands] == [
        ("boss", "dealing", "-5.00"),
        ("first", "hand", "-10.00"),
        ("second", "hand", "15.00"),
    ]
    assert hands[0]["cards"] == ["2S", "4H", "KS", "8S"]


def test_one_caller_plays_everyone_and_again(player):
    table = player.open_table("KD KC 9S 9D 7C 9H 2S 3S 4S", variant="pontoon", players=["north", "south"])
    for amount in (10, 20):
        player.post(f"{table}/bet", amount=amount)
    player.post(f"{table}/buy", amount=5)
    for action in ("hit", "hit", "stand", "stand", "stand"):
        player.post(f"{table}/{action}")
    view = player.post(f"{table}/again")
    assert [(seat["stake"], seat["bet"]) for seat in view["seats"]] == [("1005.00", "10.00"), ("960.00", "20.00")]
    assert (view["phase"], view["dealer"]["stake"]) == ("second_card", "1005.00")


def test_the_admin_and_the_schema_know_it(operator, visitor):
    assert "insurance" not in operator.get("/admin/tables/table/add/?variant=pontoon").text
    submit(operator, "/admin/tables/table/add/?variant=pontoon", name="Club", buy_limit="0.25")
    submit(operator, "/admin/tables/table/club/change/", seats="3")
    view, schema = visitor.get("/tables/club"), visitor.get("/schema")
    assert (view["variant"], view["rules"]["buy_limit"], view["rules"]["seats"]) == ("pontoon", 0.25, 3)
    assert "/api/v1/tables/{id}/buy" in schema["paths"]
    assert "buy_limit" in schema["components"]["schemas"]["Rules"]["properties"]


def open_hot_seat(player, **more):
    game = {"name": "Friends", "practice": True, "variant": "pontoon", "players": ["North", "South"]}
    return player.send("POST", "/tables", game | more).json()


@pytest.mark.parametrize("players", [["North", "South"], ["North", "west", "South"]])
def test_a_named_hot_seat_dealer_has_a_stake_like_the_others_and_no_more(player, players):
    view = open_hot_seat(player, dealer="West", players=players, script="AS AH 5C KS KH 6C TD")
    table = f"/tables/{view['id']}"
    assert (view["dealer"]["player"], [seat["player"] for seat in view["seats"]]) == ("West", ["North", "South"])
    assert view["you"]["max_bet"] == "165.67"
    player.post(f"{table}/bet", amount=100)
    assert "66.67" in player.refused("dealer_cannot_cover", f"{table}/bet", {"amount": 100})["detail"]
    player.post(f"{table}/bet", amount=60)
    for move in ("hit", "hit", "hit", "stand"):
        view = player.post(f"{table}/{move}")
    assert [each["stake"] for each in (view["dealer"], *view["seats"])] == ["680.00", "1200.00", "1120.00"]
    player.refused("dealer_cannot_cover", f"{table}/again")


def test_a_named_dealer_who_cannot_cover_keeps_the_seat_and_waits_for_a_top_up(player):
    view = open_hot_seat(player, dealer="West", buy_in="11.99")
    assert (view["dealer"]["stake"], view["seats"][0]["stake"], view["you"]["actions"]) == ("11.99", "11.99", [])
    assert player.post(f"/tables/{view['id']}/top-up", amount="0.01", seat=0)["you"]["max_bet"] == "1.00"


@pytest.mark.parametrize(
    ("more", "field"),
    [
        ({"dealer": "West", "variant": "blackjack"}, "dealer"),
        ({"dealer": "West", "players": None}, "dealer"),
        ({"dealer": "West", "players": ["West"]}, "players"),
        ({"buy_in": 5, "players": None}, "buy_in"),
        ({"buy_in": "0.99"}, "buy_in"),
    ],
)
def test_a_dealer_or_a_buy_in_that_makes_no_sense_is_refused(player, more, field):
    assert list(open_hot_seat(player, **more)["errors"]) == [field]
    assert player.all_of("/tables?practice=true") == []
