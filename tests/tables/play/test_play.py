from tables.models import Bet, Hand, Round, Seat
from tests.support.callers import sit_and_bet
from tests.support.stored import let_pass, real_table


def test_the_view_of_a_hand_in_play(player):
    view = sit_and_bet(player.open_table("AS 9C 6D KH"), player)
    house = dict.fromkeys(("player", "display_name", "stake"))
    assert view["dealer"] == {"cards": ["9C", None], "total": 9, "soft": False} | house
    hand = {"cards": ["AS", "6D"], "total": 17, "soft": True, "bet": "10.00", "status": "playing"}
    assert view["seats"][0]["hands"] == [hand | {"outcome": None, "net": None, "box": 0, "free": "0.00", "bonus": None}]
    assert (view["round"], view["phase"], view["turn"]) == (1, "playing", {"id": 1, "seat": 1, "hand": 0})
    assert (view["you"]["seat"], view["you"]["actions"]) == (1, ["hit", "stand", "double"])
    assert view["deadline"] > view["server_time"]


def test_a_round_leaves_its_rows(staff, player):
    table = real_table(staff, "8S 6C 8H TD 3D 9S KC KH 5S")
    sit_and_bet(table, player)
    player.post(f"{table}/split")
    assert list(Hand.objects.order_by("index").values_list("cards", "outcome")) == [("8S 3D", None), ("8H", None)]
    assert Round.objects.values_list("settled_at", "dealer_cards").get() == (None, "")
    assert Seat.objects.values_list("stake", "bet").get() == (8000, 2000)
    player.post(f"{table}/double")
    view = player.post(f"{table}/hit")
    assert list(Hand.objects.order_by("index").values_list("cards", "bet", "net")) == [
        ("8S 3D 9S", 2000, -2000),
        ("8H KC KH", 1000, -1000),
    ]
    assert list(Bet.objects.order_by("id").values_list("kind", flat=True)) == ["opening", "split", "double"]
    assert Round.objects.get().dealer_cards == "6C TD 5S"
    assert (view["you"]["last_result"]["net"], Seat.objects.get().stake) == ("-30.00", 7000)


def test_a_join_brings_a_hundred_minimum_bets_or_the_whole_bankroll(staff, player, other):
    assert player.post(f"{real_table(staff)}/join")["seats"][0]["stake"] == "100.00"
    table = real_table(staff, min_bet=25)
    assert player.post(f"{table}/join")["seats"][0]["stake"] == "900.00"
    assert "0.01 short" in other.refused("insufficient_funds", f"{table}/join", {"buy_in": "1000.01"})["detail"]
    player.refused("insufficient_funds", f"{table}/top-up", {"amount": "0.01"})


def test_a_refusal_keeps_the_time_out_that_came_before_it(player):
    table = player.open_table("KD 9S QD 9H")
    sit_and_bet(table, player)
    let_pass(table, 600)
    player.refused("stale_turn", f"{table}/hit")
    seat = player.get(table)["seats"][0]
    assert (seat["last_action"], seat["stake"]) == ("timeout", "110.00")


def test_one_request_can_settle_a_round_and_play_the_next(staff, player):
    table = real_table(staff, "KD 9S QD 9H AS 5C KS 5H")
    sit_and_bet(table, player)
    let_pass(table, 600)
    assert player.post(f"{table}/bet", amount=20)["seats"][0]["stake"] == "140.00"
    assert list(Hand.objects.order_by("round").values_list("round", "net")) == [(1, 1000), (2, 3000)]
    assert [row.log[-1]["data"]["round"] for row in Round.objects.order_by("number")] == [1, 2]


def test_events_are_numbered_without_gaps(player, visitor):
    table = player.open_table("KD 9S QD 9H")
    sit_and_bet(table, player)
    version = player.post(f"{table}/stand")["version"]
    page = visitor.get(f"{table}/events")
    assert ([event["id"] for event in page["results"]], page["last"]) == (list(range(1, version + 1)), version)
    assert {"joined", "bet", "card", "turn", "move", "settled"} <= {event["type"] for event in page["results"]}
    assert visitor.get(f"{table}/events?after={version - 1}")["results"] == page["results"][-1:]
    assert visitor.get(f"{table}/events?after={version}") == {"results": [], "last": version}


def test_every_card_has_a_picture(visitor, client):
    cards = visitor.all_of("/cards")
    assert (len(cards), cards[0]["code"], cards[0]["value"], cards[-1]["value"]) == (52, "AS", 11, 10)
    assert all(card["name"] in client.get(card["image"]).text for card in cards)
