import pytest

from tables.engine import inheritance
from tables.engine.flow import wake_at
from tables.engine.inheritance import follow
from tests.support.felt import INVITE, copy_felt, original, private_felt, refused

TWENTY = "KS 9C QH 9D"


def rules_of(felt, *names):
    return tuple(felt.view()["rules"][name] for name in names)


@pytest.mark.parametrize(
    "rules", [{"blackjack_pays": "2:1"}, {"decks": 1}, {"penetration": 0.9}, {"min_bet": "4.99"}, {"max_bet": "50.01"}]
)
def test_a_private_table_cannot_invent_its_game(rules):
    felt = private_felt(min_bet=5, max_bet=50)
    with refused("invalid", next(iter(rules))):
        felt.configure(rules=rules)


def test_own_rules_outlast_a_change_of_the_original_within_its_limits():
    felt = private_felt(min_bet=5, max_bet=50)
    felt.configure(rules={"seats": 2, "turn_seconds": 99, "max_bet": 20})
    felt.run(follow, original(decks=2, min_bet=25, max_bet=100))
    assert rules_of(felt, "decks", "seats", "turn_seconds", "min_bet", "max_bet") == (2, 2, 99, "25.00", "25.00")
    felt.run(follow, original(min_bet=5, max_bet=50))
    assert rules_of(felt, "min_bet", "max_bet") == ("5.00", "20.00")


def test_a_change_of_the_original_waits_for_a_bet_that_is_down():
    felt, changed = private_felt(TWENTY), original(blackjack_pays="6:5")
    felt.join(2, invite=INVITE)
    felt.bet(2, "10")
    assert inheritance.is_behind(felt.variant, felt.state, changed)
    felt.run(follow, changed)
    assert not inheritance.is_behind(felt.variant, felt.state, changed)
    assert rules_of(felt, "blackjack_pays") == ("3:2",)
    felt.move(2, "stand")
    assert rules_of(felt, "blackjack_pays") == ("6:5",)


@pytest.mark.parametrize("deleted", [None, original(status="closed")._replace(deleted=True)])
def test_a_private_table_closes_once_its_original_is_deleted(deleted):
    felt = private_felt()
    felt.join(2, invite=INVITE)
    felt.run(follow, deleted)
    assert (felt.state.status, felt.state.seats) == ("closed", [])
    with refused("table_closed", "classic"):
        felt.configure(status="open")


@pytest.mark.parametrize("gone", [original(status="closed"), original("pontoon")])
@pytest.mark.parametrize("status", ["paused", "closed"])
def test_a_private_table_pauses_while_its_original_is_gone(gone, status):
    felt = private_felt()
    felt.run(follow, gone)
    assert felt.state.status == "paused"
    felt.configure(status=status)
    with refused("table_closed", "classic"):
        felt.configure(status="open")
    felt.run(follow, original())
    assert felt.state.status == status
    felt.configure(status="open")


def test_a_copy_has_its_originals_name_and_status():
    felt = copy_felt()
    felt.join(1)
    felt.run(follow, original(name="N" * 60, status="paused"))
    assert (felt.state.name, felt.state.status) == ("N" * 58 + " 2", "paused")
    for change in ({"name": "Mine"}, {"status": "open"}, {"rules": {"seats": 2}}):
        with refused("invalid"):
            felt.configure(**change)
    felt.run(follow, original(status="closed"))
    assert (felt.state.status, felt.seated(), wake_at(felt.state)) == ("closed", {}, None)


def test_a_copy_closes_when_it_has_stood_empty_for_a_minute_and_opens_again():
    felt = copy_felt(idle_seconds=600)
    felt.join(1)
    felt.wait(100)
    felt.leave(1)
    felt.wait(59)
    assert felt.state.status == "open"
    felt.wait(1)
    felt.run(follow, original())
    assert (felt.state.status, wake_at(felt.state)) == ("closed", None)
    for _ in range(2):
        felt.run(inheritance.reopen, original(decks=2))
    assert (felt.state.status, rules_of(felt, "decks")) == ("open", (2,))


def test_seats_beyond_the_originals_are_kept_by_their_players_and_given_to_nobody_else():
    felt = private_felt(seats=25)
    felt.configure(rules={"seats": 25})
    felt.join(2, seat=20, invite=INVITE)
    felt.run(follow, original(seats=1))
    for player in (3, 4):
        felt.join(player, invite=INVITE)
    assert (felt.seated(), felt.view()["queue"]) == ({1: "p3", 20: "p2"}, ["p4"])
    felt.leave(2)
    felt.run(follow, original(seats=1))
    assert (felt.seated(), rules_of(felt, "seats")) == ({1: "p3"}, (1,))
