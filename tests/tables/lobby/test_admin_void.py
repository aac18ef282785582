"""What the admin says of a void, before and after, against the money that then moves."""

import pytest

from accounts.models import App
from tests.support.admin_pages import FLOOR, words
from tests.support.callers import sit_and_bet
from tests.support.forms import submit
from tests.support.stored import real_table, table_id

PAIR = {"amount": 10, "side": {"perfect_pairs": 2}}


def void(operator, table):
    """Void the running round. Return what its page announced, and the story afterwards."""
    address = f"{FLOOR}{table_id(table)}/void/"
    page = operator.get(address)
    announced = page.context["form"].particulars
    assert all(line in words(page) for line in announced)
    assert submit(operator, address, reason="Misdeal").status_code == 302
    return announced, words(operator.get(f"/admin/tables/round/at/{table_id(table)}/1/", follow=True))


def test_winnings_are_taken_back_and_losses_returned(operator, staff, player, other):
    table = real_table(staff, "8S KD AS 8S 7D 6H KH", insurance=True, side_bets="perfect_pairs")
    for each in (player, other):
        each.post(f"{table}/join", buy_in=100)
    for each in (player, other):
        each.post(f"{table}/bet", **PAIR)
    player.post(f"{table}/insurance", take=True)
    other.post(f"{table}/insurance", take=False)
    live = words(operator.get(f"{FLOOR}test/live/"))
    assert "took insurance" in live.partition("2. second")[0]
    assert "declined insurance" in live.partition("2. second")[2]
    assert live.count("Insurance · bet") == live.count("Insurance · bet 5.00 · net -5.00") == 1
    player.post(f"{table}/hit")

    announced, story = void(operator, table)
    assert announced == [
        "first (seat 1): 10.00 lost on the hand goes back; 5.00 lost on insurance goes back;"
        " 50.00 won on Perfect Pairs is taken back. Their stake goes from 135.00 to 100.00.",
        "second (seat 2): 10.00 bet on the hand goes back; 2.00 lost on Perfect Pairs goes back."
        " Their stake goes from 88.00 to 100.00.",
    ]
    assert [seat["stake"] for seat in player.get(table)["seats"]] == ["100.00", "100.00"]
    for sentence in (
        "first gets back the 10.00 lost.",
        "first gets back the 5.00 lost on insurance.",
        "first gives back the 50.00 won on Perfect Pairs.",
        "second is refunded.",
    ):
        assert sentence in story
    assert "refunded on" not in story


def test_a_player_who_deals_gives_back_what_they_won(operator, staff, visitor, player, other):
    table = real_table(staff, "KD KS KH KC QS QH QD", variant="pontoon", max_bet=10, seats=2)
    dealer = visitor.register("third")
    dealer.post(f"{table}/join", dealer=True, buy_in=500)
    sit_and_bet(table, player, other)
    for each in (player, other, dealer, player):  # a second card each, and then the first player busts
        each.post(f"{table}/hit")
    assert void(operator, table)[0] == [
        "first (seat 1): 10.00 lost on the hand goes back. Their stake goes from 90.00 to 100.00.",
        "second (seat 2): 10.00 bet on the hand goes back. Their stake goes from 90.00 to 100.00.",
        "third (dealer): 10.00 won is taken back. Their stake goes from 510.00 to 500.00.",
    ]
    assert player.get(table)["dealer"]["stake"] == "500.00"


@pytest.mark.parametrize(
    ("currency", "total"), [("chips", "goes back to their bankroll"), ("own", "is paid out through the app")]
)
def test_at_a_drop_in_table_all_that_was_staked_goes_back(operator, app, currency, total):
    App.objects.update(currency=currency)
    table, user = (
        real_table(app, "8S 9C 8S 9D 3S KS", drop_in=True, seats=1, side_bets="perfect_pairs"),
        app.acting_for("a"),
    )
    for move, body, cost in (("bet", PAIR, 12), ("split", {}, 10)):
        body = body | ({"pay": cost} if currency == "own" else {})
        assert user.send("POST", f"{table}/{move}", body, {"Idempotency-Key": move}).status_code == 200
    (announced,), story = void(operator, table)
    assert announced.endswith(
        "10.00 bet on hand 1 goes back; 10.00 bet on hand 2 goes back; 50.00 won on Perfect Pairs is taken back."
        f" In all, {'22.00' if currency == 'own' else '12.00'} {total}."
    )
    assert user.get("/me")["in_play"] == "0.00"
    if currency == "own":
        (payout,) = [each["data"] for each in app.get("/app/events")["results"] if each["type"] == "payout"]
        assert payout["amount"] == "22.00"
    else:
        assert user.get("/me")["bankroll"] == "1000.00"
        assert "12.00 goes back to the bankroll" in words(operator.get(f"{FLOOR}{table_id(table)}/live/"))
    assert "gives back the 50.00 won on Perfect Pairs" in story
