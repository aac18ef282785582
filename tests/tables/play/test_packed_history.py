"""Rounds, events and shoes are stored in less room, and read as if they were not."""

import json

import pytest

from blackjack_api.core.db.sql import fetch_all
from blackjack_api.core.history_compression import pack, unpack
from tables.engine.shuffle import shuffle
from tables.models import Event, Shoe
from tables.play.store import recorder, states
from tables.play.store.states import read_events
from tests.support.stored import stack_cards, table_id

pytestmark = pytest.mark.usefixtures("sound_books")

ME = "/tables/@me"


def play_alone(player, cards="2S 9C 3H 9D 4C"):
    table = f"/tables/{player.get(ME)['id']}"
    stack_cards(table, cards)
    for action, body in (("bet", {"amount": 1}), ("hit", {}), ("stand", {})):
        view = player.post(f"{ME}/{action}", **body)
    return table_id(table), view["version"]


def test_what_is_already_stored_can_be_read_packed_or_not():
    event = '[{"number":7,"at":1,"data":{"type":"deal","round":1,"seats":[1]}}]'
    assert unpack('"^WKSY5c6/Q6p4zHFVPHiL91gArBcUqw=="') == unpack(event) == event


def test_a_message_from_staff_stays_where_sql_finds_it():
    log = [{"data": {"type": "settled", "void_message": "Sorry"}}]
    assert pack(log) == log


def test_a_round_takes_less_than_a_quarter_of_its_json(player):
    play_alone(player)
    (stored,) = fetch_all("SELECT rules, log FROM tables_round")
    assert len("".join(stored)) < len("".join(map(unpack, stored))) / 4
    assert json.loads(unpack(stored[0])) == player.get(f"{ME}/rounds/1")["rules"]


def test_each_change_of_ones_own_table_is_one_row_and_any_range_of_its_events_can_be_read(player):
    table, version = play_alone(player)
    assert Event.objects.filter(earlier_count__gt=1).count() == 3
    events = read_events(table, 0, version)
    assert [event.number for event in events] == list(range(1, version + 1))
    for number in range(version + 1):
        assert read_events(table, 0, number) == events[:number]
        assert read_events(table, number, version) == events[number:]


def test_a_change_with_too_many_events_for_a_row_reads_the_same(player, other, monkeypatch):
    def seen_by(caller):
        play_alone(caller)
        events = caller.get(f"{ME}/events?after=0")["results"]
        return [(each["id"], each["type"], each.get("card"), each.get("offer")) for each in events]

    packed = seen_by(player)
    for module in (recorder, states):
        monkeypatch.setattr(module, "MAX_EVENTS_IN_ROW", 1)
    assert seen_by(other) == packed
    assert not Event.objects.filter(table=other.get(ME)["id"], earlier_count__isnull=False).exists()


@pytest.mark.parametrize("by_earlier_release", [False, True])
def test_a_retired_shoe_shows_the_cards_that_its_seeds_give(player, by_earlier_release):
    table = player.get(ME)["id"]
    stack_cards(table, "KS 9C QH 2D")  # the dealer must draw, so one change both shuffles and retires the shoe
    player.post(f"{ME}/bet", amount=1)
    player.post(f"{ME}/stand")
    stack_cards(table, "2S 9C 2H")  # so that the round outlasts the shuffle
    player.post(f"{ME}/bet", amount=1)
    if by_earlier_release:
        Shoe.objects.filter(number=2).update(deck_size=None)
    player.post(f"{ME}/stand")
    for number in (1, 2):
        record = player.get(f"{ME}/shoes/{number}")
        cards, dealt = shuffle(bytes.fromhex(record["server_seed"]), "", 6), len(record["dealt"])
        assert (record["dealt"], record["deck_size"]) == (cards[:dealt], 52)
        assert 0 < dealt < 20
        kept = cards if by_earlier_release and number == 2 else cards[:dealt]
        assert Shoe.objects.get(table=table, number=number).cards == "".join(kept)
