from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Player, Policy
from tables.audit import run_audit
from tables.engine.shuffle import shuffle
from tables.lobby.services.opening import open_table
from tables.models import Event, Seat, Table
from tables.play.services.deadlines import Deadlines
from tables.players.services.removal import remove_everywhere
from tests.support.jobs import tidy_up
from tests.support.stored import let_pass, stack_cards

ME = "/tables/@me"
TWENTY = "KS 9C QH 9D"


@pytest.fixture(autouse=True)
def sound_books(db):
    yield
    assert run_audit() == []


def deal(player, cards, amount=10):
    table = f"/tables/{player.get(ME)['id']}"
    stack_cards(table, cards)
    player.post(f"{ME}/bet", amount=amount)
    return table


def money(player):
    return tuple(player.get("/me")[name] for name in ("bankroll", "in_play"))


def test_two_calls_deal_a_first_hand_and_until_then_there_is_no_table(player):
    assert not Table.objects.exists()
    view = player.post("/tables/%40ME/bet", amount=" Max")
    assert (view["round"], view["solo"], view["seats"][0]["hands"][0]["bet"]) == (1, True, view["rules"]["max_bet"])


def test_the_hands_count_like_any_others(player, visitor):
    table = deal(player, "5S 9C 6H 9D KS")
    assert (money(player), player.get("/me")["tables"]) == (("990.00", "10.00"), [table.removeprefix("/tables/")])
    assert player.post(f"{ME}/double")["you"]["bankroll"] == "1020.00"
    assert (money(player), player.get("/me")["tables"]) == (("1020.00", "0.00"), [])
    ledger = [(line["kind"], line["amount"]) for line in player.all_of("/me/ledger?table=@me")]
    assert ledger == [("cash_out", "40.00"), ("top_up", "-10.00"), ("buy_in", "-10.00")]
    assert [hand["net"] for hand in player.all_of("/me/hands?table=@ME")] == ["20.00"]
    assert player.get("/me/stats")["net"] == visitor.all_of("/leaderboard")[0]["net"] == "20.00"
    assert visitor.all_of("/tables") == player.all_of("/tables?mine=true") == []


def test_money_that_went_elsewhere_cannot_double(player, staff):
    deal(player, "5S 9C 6H 9D")
    tag = player.send("GET", ME).headers["ETag"]
    player.post(f"{staff.open_table(practice=False)}/join", buy_in=985)
    assert player.send("GET", ME, headers={"If-None-Match": tag}).json()["you"]["actions"] == ["hit", "stand"]
    player.refused("insufficient_funds", f"{ME}/double")


def test_a_repeated_first_bet_is_one_bet(player):
    answers = [player.send("POST", f"{ME}/bet", {"amount": 1}, {"Idempotency-Key": "k"}) for _ in range(2)]
    assert (answers[0].content, player.get(ME)["round"]) == (answers[1].content, 1)


def test_the_clock_stands_after_an_hour_and_then_has_nothing_to_do_there(player):
    let_pass(deal(player, TWENTY), 3600)
    assert Deadlines().sweep() == 1
    assert (money(player), Table.objects.get().wake_at, Seat.objects.count()) == (("1010.00", "0.00"), None, 0)


def test_housekeeping_never_reads_a_table_whose_events_are_gone(player, settings):
    deal(player, "AS 9C KH 9D")
    settings.EVENTS_KEPT_FOR = timedelta(seconds=-5)
    while tidy_up():
        pass
    with CaptureQueriesContext(connection) as queries:
        tidy_up()
    assert not Event.objects.exists()
    assert not [query for query in queries if "tables_event" in query["sql"]]
    deal(player, "AS 9C KH 9D")
    tidy_up()
    assert not Event.objects.exists()


def test_it_follows_the_policys_table_or_the_one_picked(player, staff):
    def game():
        view = player.get(ME)
        return view["like"], view["variant"], view["rules"]["decks"]

    assert game() == (None, "blackjack", 6)
    open_table(name="Classic", rules={"decks": 4})
    open_table(name="Open", variant="exposure", rules={"decks": 8})
    assert game() == ("classic", "blackjack", 4)
    staff.patch("/tables/classic", rules={"decks": 2})
    deal(player, TWENTY)
    assert player.patch(ME, like=" OPEN ")["variant"] == "blackjack"
    assert player.post(f"{ME}/stand")["variant"] == "exposure"
    deal(player, "KS 9C QH 9D")
    player.post(f"{ME}/stand")
    rounds = [(each["variant"], each["rules"]["decks"]) for each in player.all_of(f"{ME}/rounds")]
    assert rounds == [("exposure", 8), ("blackjack", 2)]
    assert player.patch(ME, like="")["like"] == "classic"
    Policy(usual_table="open").save()
    assert game() == ("open", "exposure", 8)
    player.patch(ME, like="classic")
    staff.patch("/tables/classic", status="closed")
    assert game() == ("open", "exposure", 8)


def test_only_a_listed_table_that_the_house_deals_can_be_picked(player, other):
    open_table(name="Pontoon", variant="pontoon")
    practice = player.open_table(blackjack_pays="2:1").removeprefix("/tables/")
    private = player.post("/tables", name="T", private=True)["id"]
    for like in ("pontoon", "nowhere", practice, private, other.get(ME)["id"], "@me", 5):
        assert list(player.refused("invalid", ME, {"like": like}, "PATCH")["errors"]) == ["like"]
    for change in ({"rules": {"decks": 1}}, {"status": "paused"}, {"name": "Mine"}):
        player.refused("invalid", ME, change, "PATCH")
    player.refused("invalid", f"/tables/{private}", {"like": "pontoon"}, "PATCH")
    player.refused("forbidden", ME, method="DELETE")


def test_each_rounds_shoe_can_be_verified_at_once_and_takes_the_players_seed(player):
    promised = player.patch(ME, client_seed="mine")["shoe"]["commitment"]
    if player.post(f"{ME}/bet", amount=1)["turn"]:
        assert player.get(f"{ME}/shoes/1")["server_seed"] is None
        player.post(f"{ME}/stand")
    shoe, cards = player.get(f"{ME}/shoes/1"), [each["card"] for each in player.get(f"{ME}/rounds/1")["cards"]]
    assert shoe["commitment"] == promised
    assert shuffle(bytes.fromhex(shoe["server_seed"]), "mine", 6)[: len(cards)] == cards == shoe["dealt"]


def test_a_disabled_players_hand_stands(player, staff):
    deal(player, TWENTY)
    remove_everywhere(Player.objects.get(username="first"), actor=Player.objects.get(username="boss").pk, reason="")
    assert money(player) == ("1010.00", "0.00")
