import pytest

from tables.engine import management, membership, seating
from tables.engine.membership import admits
from tests.support.felt import INVITE, OWNER, Felt, private_felt, refused, solo_felt
from tests.support.follower import Follower, comparable

ELEVEN = "5S 9C 6H 9D KS"


def with_a_guest_in_a_hand():
    felt = private_felt(ELEVEN, turn_seconds=30)
    felt.join(2, invite=INVITE)
    felt.bet(2, "10")
    return felt


def test_who_is_admitted():
    felt = private_felt()
    with refused("forbidden"):
        felt.join(2, invite="guess")
    felt.join(2, invite=INVITE)
    felt.leave(2)
    callers = [(OWNER,), (2,), (None, INVITE), (3,), (None,), (3, "é\ud800")]
    assert [admits(felt.state, *caller) for caller in callers] == [True, True, True, False, False, False]
    assert [admits(solo_felt().state, player) for player in (OWNER, 2, None)] == [True, False, False]
    assert ["invite" in felt.view(player) for player in (OWNER, 2, None)] == [True, False, False]


@pytest.mark.parametrize(
    "deed",
    [
        lambda felt: felt.run(management.kick, "p2", OWNER, "new"),
        lambda felt: felt.run(management.delete),
        lambda felt: felt.run(membership.renew_invite, "new"),
        lambda felt: felt.configure(status="paused"),
        lambda felt: felt.configure(status="closed"),
        lambda felt: felt.configure(rules={"turn_seconds": 1, "idle_seconds": 1, "idle_rounds": 1, "max_bet": 1}),
    ],
)
def test_nothing_that_the_owner_does_cuts_a_hand_short(deed):
    felt = with_a_guest_in_a_hand()
    deed(felt)
    felt.wait(29)
    assert admits(felt.state, 2)
    felt.move(2, "double")
    assert [event["net"] for event in felt.events("paid")] == ["20.00"]


def test_a_kicked_player_returns_only_on_a_new_invite():
    felt = with_a_guest_in_a_hand()
    for _ in range(2):
        felt.run(management.kick, "P2", OWNER, "new")
    felt.move(2, "stand")
    assert (felt.seated(), admits(felt.state, 2), felt.events("left")[0]["reason"]) == ({}, False, "removed")
    for name in (2, 3):  # as themselves, and under a new name
        assert not admits(felt.state, name, INVITE)
        with refused("forbidden", "invite"):
            felt.join(name, invite=INVITE)
    felt.join(2, invite="new")


def test_a_member_who_is_away_can_be_kicked_and_is_dropped_by_a_new_invite():
    felt = private_felt()
    for player in (OWNER, 2, 3, 4):
        felt.join(player, invite=INVITE)
    felt.leave(2)
    felt.leave(3)
    felt.run(management.kick, "p2", OWNER, "newer")
    assert list(felt.state.membership.members) == [3, 4]
    felt.run(membership.renew_invite, "new")
    assert list(felt.state.membership.members) == [4]
    with refused("invalid", "yourself"):
        felt.run(management.kick, "p1", OWNER, "newest")
    with refused("not_seated"):
        felt.run(management.kick, "p2", OWNER, "newest")


def test_the_oldest_absent_member_makes_room(monkeypatch):
    monkeypatch.setattr(membership, "MAX_MEMBERS", 2)
    felt = private_felt()
    for player in (2, 3):
        felt.join(player, invite=INVITE)
    felt.leave(3)
    felt.join(4, invite=INVITE)
    assert list(felt.state.membership.members) == [2, 4]


def test_a_deleted_table_stays_closed_and_a_public_one_has_no_invite_and_cannot_be_deleted():
    felt = private_felt()
    for _ in range(2):
        felt.run(management.delete)
    assert (felt.view()["deleted"], sum("deleted" in event for event in felt.events())) == (True, 1)
    with refused("table_closed", "deleted"):
        felt.configure(status="open")
    with refused("forbidden"):
        Felt().run(management.delete)
    with refused("illegal_move"):
        Felt().run(membership.renew_invite, "new")


def test_a_new_name_reaches_seats_and_the_queue_once():
    felt = Felt(seats=1)
    follower = Follower(felt.view())
    felt.join(1, display_name="Zoë")
    felt.join(2)
    for player, name in ((1, "p1"), (2, "名前"), (2, "名前"), (3, "Away")):
        felt.run(seating.rename, player, name)
    assert [(event["seat"], event["display_name"]) for event in felt.events("renamed")] == [(1, "p1"), (None, "名前")]
    felt.leave(1)
    for event in felt.events(after=follower.view["version"]):
        follower.apply(event)
    assert (follower.view, felt.seat()["display_name"]) == (comparable(felt.view()), "名前")


def test_hot_seat_names_are_not_their_owners():
    felt = Felt(hot_seat=["North"])
    felt.run(seating.rename, 1, "Zoë")
    assert felt.seat()["display_name"] == "North"


def test_a_player_of_another_world_cannot_join():
    with refused("forbidden", "world"):
        Felt().join(1, app=7)


def test_it_cannot_have_more_seats_than_its_original():
    with refused("invalid", "at most 7"):
        private_felt().configure(rules={"seats": 8})


def test_staff_can_unseat_the_owner_by_a_kick_which_leaves_the_invite():
    felt = private_felt()
    felt.join(OWNER)
    felt.run(management.kick, "p1", 9, "new")
    assert (felt.seated(), felt.view(OWNER)["invite"]) == ({}, INVITE)
