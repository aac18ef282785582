from accounts.models import Account
from tables.clock import sweep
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
    sweep()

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
