import pytest

from accounts.models import Player
from tables.models import Stay
from tests.support.stored import let_pass, real_table, stack_cards

pytestmark = pytest.mark.usefixtures("sound_books")
WIN, NATURAL = "KS 9C QH 9D", "AS 9C KH 9D"


def drop_in(staff, cards="", **rules):
    return real_table(staff, cards, drop_in=True, **rules)


def test_a_bet_takes_a_seat_and_the_deal_waits_for_others(staff, player, other):
    table = drop_in(staff, "KS 8S 9C QH 8H 9D")
    you = player.get(table)["you"]
    assert (you["seat"], you["actions"], you["max_bet"], you["bankroll"]) == (None, ["bet"], "500.00", "1000.00")
    view = player.post(f"{table}/bet", amount=10)
    assert (view["phase"], view["you"]["seat"], view["you"]["bankroll"]) == ("betting", 1, "990.00")
    assert other.post(f"{table}/bet", amount=20)["deadline"] == view["deadline"]
    let_pass(table, 601)
    player.post(f"{table}/stand")
    view = other.post(f"{table}/stand")
    assert (view["seats"], view["you"]["last_result"]["net"], view["you"]["bankroll"]) == ([], "-20.00", "980.00")
    assert player.get(table)["you"]["last_result"]["net"] == "10.00"
    assert (player.get("/me")["bankroll"], player.get("/me")["in_play"]) == ("1010.00", "0.00")


def test_a_full_table_deals_at_once_and_refuses_the_next(staff, player, other):
    table = drop_in(staff, WIN, seats=1)
    assert player.post(f"{table}/bet", amount=10)["phase"] == "playing"
    assert other.refused("seat_taken", f"{table}/bet", {"amount": 10})["reason"] == "table_full"
    assert other.get(table)["you"]["actions"] == []


def test_a_running_round_takes_no_bet(staff, player, other):
    table = drop_in(staff, WIN)
    player.post(f"{table}/bet", amount=10)
    player.refused("already_bet", f"{table}/bet", {"amount": 10})
    let_pass(table, 601)
    other.refused("betting_closed", f"{table}/bet", {"amount": 10})
    assert other.refused("not_seated", f"{table}/hit")["reason"] == "no_bet_here"


@pytest.mark.parametrize(
    ("route", "body"), [("join", {}), ("join", {"overflow": True}), ("leave", {}), ("top-up", {"amount": 5})]
)
def test_there_is_no_join_leave_or_top_up(staff, player, route, body):
    assert player.refused("illegal_move", f"{drop_in(staff)}/{route}", body)["reason"] == "seats_are_by_bet"


@pytest.mark.parametrize(("amount", "code"), [(600, "invalid"), ("0.50", "invalid"), (1001, "insufficient_funds")])
def test_a_refused_bet_takes_no_seat_and_no_chips(staff, player, amount, code):
    table = drop_in(staff, max_bet=500 if code == "invalid" else 2000)
    player.refused(code, f"{table}/bet", {"amount": amount})
    assert (player.get(table)["seats"], player.get("/me")["bankroll"]) == ([], "1000.00")


def test_doubles_and_splits_come_from_the_bankroll(staff, player):
    table = drop_in(staff, "8S 9C 8H 9D 3S KS KH", seats=1)
    player.post(f"{table}/bet", amount=100)
    assert player.post(f"{table}/split")["you"]["bankroll"] == "800.00"
    assert player.post(f"{table}/double")["you"]["bankroll"] == "700.00"
    assert player.post(f"{table}/stand")["you"]["bankroll"] == "1200.00"


def test_each_round_has_a_fresh_shoe(staff, player):
    table = drop_in(staff, seats=1)
    numbers = []
    for _ in range(3):
        view = player.post(f"{table}/bet", amount=1)
        view = player.post(f"{table}/stand") if view["phase"] == "playing" else view
        numbers.append((view["shoe"]["number"], view["shoe"]["cards_left"]))
    assert numbers == [(2, 312), (3, 312), (4, 312)]


def test_rounds_in_a_row_are_one_visit_and_again_repeats_the_bet(staff, player):
    table = drop_in(staff, f"{NATURAL} {WIN}", seats=1)
    assert player.post(f"{table}/bet", amount=10)["you"]["last_result"]["net"] == "15.00"
    assert player.post(f"{table}/again")["seats"][0]["bet"] == "10.00"
    player.post(f"{table}/stand")
    assert [(each["hands"], each["net"]) for each in player.all_of("/me/visits")] == [(2, "25.00")]
    assert Stay.objects.count() == 1


@pytest.mark.parametrize("how", ["take back", "pause", "close", "kick"])
def test_a_bet_that_is_not_dealt_goes_back_and_frees_its_seat(staff, player, how):
    table = drop_in(staff)
    player.post(f"{table}/bet", amount=10)
    match how:
        case "take back":
            player.ok("DELETE", f"{table}/bet")
        case "kick":
            staff.post(f"{table}/kick", player=player.name)
        case _:
            staff.patch(table, status=f"{how}d")
    assert (player.get(table)["seats"], player.get("/me")["bankroll"]) == ([], "1000.00")


def test_the_rule_changes_only_while_nobody_is_seated(staff, player):
    table = real_table(staff)
    player.post(f"{table}/join")
    problem = staff.refused("invalid", table, {"rules": {"drop_in": True}}, "PATCH")
    assert problem["reason"] == "drop_in_while_seated"
    player.post(f"{table}/leave")
    staff.patch(table, rules={"drop_in": True})
    assert player.post(f"{table}/bet", amount=10)["you"]["bankroll"] == "990.00"
    staff.refused("invalid", table, {"rules": {"drop_in": False}}, "PATCH")


@pytest.mark.parametrize("options", [{"practice": True}, {"variant": "pontoon"}])
def test_only_a_listed_table_that_the_house_deals_has_the_rule(staff, options):
    staff.refused("invalid", "/tables", {"name": "No", "rules": {"drop_in": True}, **options})


def test_a_table_that_follows_does_not_inherit_the_rule(staff, player):
    like = drop_in(staff).rpartition("/")[2]
    private = player.post("/tables", name="Ours", private=True, like=like)
    assert private["rules"]["drop_in"] is False
    assert player.post(f"/tables/{private['id']}/join")["you"]["seat"] == 1
    assert player.patch("/tables/@me", like=like)["rules"]["drop_in"] is False


def test_own_limits_hold(staff, player):
    table = drop_in(staff)
    player.ok("PUT", "/me/limits", {"max_bet": 5})
    assert player.get(table)["you"]["max_bet"] == "5.00"
    player.refused("limit_reached", f"{table}/bet", {"amount": 10})


def test_a_deleted_player_s_name_leaves_the_rounds(staff, player):
    table = drop_in(staff, seats=1)
    for _ in range(2):
        stack_cards(table, NATURAL)
        player.post(f"{table}/bet", amount=10)
    player.ok("DELETE", "/me", {"confirm": player.name})
    assert not Player.objects.filter(username=player.name).exists()
    for path in ("/events?after=0", "/rounds/1", "/rounds/2"):
        assert f'"{player.name}"'.encode() not in staff.send("GET", table + path).content


def test_a_seat_that_the_table_lacks_is_named_as_such(staff, player):
    problem = player.refused("invalid", f"{drop_in(staff, seats=2)}/bet", {"amount": 10, "seat": 3})
    assert problem["reason"] == "seat_out_of_range"


def test_take_backs_are_limited_until_the_next_deal_although_each_frees_the_seat(staff, player, other, monkeypatch):
    monkeypatch.setattr("tables.engine.commands.MAX_TAKE_BACKS", 1)
    table = drop_in(staff, f"{NATURAL} {NATURAL}")
    player.post(f"{table}/bet", amount=10)
    player.ok("DELETE", f"{table}/bet")
    other.post(f"{table}/bet", amount=10)
    let_pass(table, 601)
    player.post(f"{table}/bet", amount=10)  # after the other's round
    player.ok("DELETE", f"{table}/bet")
    player.post(f"{table}/bet", amount=10)
    assert player.send("DELETE", f"{table}/bet").json()["reason"] == "take_back_limit"


def test_whoever_belongs_to_another_tenant_is_offered_no_bet(staff, app):
    app.ok("PUT", "/app/players/ann", {})
    ann, public = app.acting_for("ann"), drop_in(staff)
    channel = "/tables/" + app.ok("PUT", "/app/tables/room", {"name": "Room", "rules": {"drop_in": True}})["id"]
    for table, insider, outsider in ((public, staff, ann), (channel, ann, staff)):
        assert insider.get(table)["you"]["actions"] == ["bet"]
        you = outsider.get(table)["you"]
        assert (you["actions"], you["max_bet"]) == ([], "0.00")
        assert outsider.send("POST", f"{table}/bet", {"amount": 10}).json()["reason"] == "other_app"
    assert staff.patch(channel, name="Renamed")["you"]["actions"] == []


def test_nobody_waits_for_a_player_who_stood_on_all_hands_out_of_turn(staff, player, other):
    table = drop_in(staff, "KS 8S 9C QH 8H 9D", seats=2)
    other.refused("not_seated", f"{table}/stand", {"all": True})
    player.post(f"{table}/bet", amount=10)
    assert player.send("POST", f"{table}/stand", {"all": True}).json()["reason"] == "no_round"
    other.post(f"{table}/bet", amount=20)
    other.refused("not_your_turn", f"{table}/stand", {"all": False})
    other.refused("stale_turn", f"{table}/stand", {"all": True, "turn": 99})
    for _ in range(2):
        view = other.post(f"{table}/stand", all=True)
        assert (view["turn"]["seat"], [seat["leaving"] for seat in view["seats"]]) == (1, [False, True])
    assert player.post(f"{table}/stand")["seats"] == []
    assert (other.get("/me")["bankroll"], other.get(table)["you"]["actions"]) == ("980.00", ["bet"])


def test_standing_on_all_hands_declines_insurance_and_is_only_for_drop_in_tables(staff, player):
    table = drop_in(staff, "KS AC QH 8D", seats=1, insurance=True)
    assert "insurance" in player.post(f"{table}/bet", amount=10)["you"]["actions"]
    assert player.post(f"{table}/stand", all=True)["you"]["last_result"]["net"] == "10.00"
    player.refused("illegal_move", "/tables/@me/stand", {"all": True})
