import itertools
import random

import pytest

from accounts.models import Player
from blackjack_api.core import idempotency
from blackjack_api.core.api.idempotency import once
from blackjack_api.core.models import IdempotencyRecord
from blackjack_api.core.response_compression import unpack
from tests.support.callers import sit_and_bet


def keyed(caller, path, body=None, key="k"):
    return caller.send("POST", path, body, {"Idempotency-Key": key})


def test_a_repeat_gets_the_first_answer_though_the_game_has_moved_on(player):
    table = player.open_table("KD 9S QD 9H")
    player.post(f"{table}/join")
    first = keyed(player, f"{table}/bet", {"amount": 10})
    player.post(f"{table}/stand")
    repeat = keyed(player, f"{table}/bet/", b"amount=10.00")
    assert (repeat.content, repeat.headers["Idempotent-Replayed"]) == (first.content, "true")
    assert ("Idempotent-Replayed" in first.headers, player.get(table)["round"]) == (False, 1)


def test_a_key_is_for_one_request_of_one_player(player, other):
    table, elsewhere = player.open_table(), player.open_table()
    keyed(player, f"{table}/join", {"buy_in": 10})
    for path, body in (
        (f"{table}/join", {"buy_in": 11}),
        (f"{elsewhere}/join", {"buy_in": 10}),
        (f"{table}/leave", None),
    ):
        player.refused("idempotency_mismatch", path, body, headers={"Idempotency-Key": "k"})
    assert len(keyed(other, f"{table}/join", {"buy_in": 10}).json()["seats"]) == 2


def test_a_refusal_is_not_stored(player):
    table = player.open_table()
    assert keyed(player, f"{table}/top-up", {"amount": 1}).status_code == 409
    player.post(f"{table}/join")
    assert keyed(player, f"{table}/top-up", {"amount": 1}).json()["seats"][0]["stake"] == "1001.00"


def test_a_table_is_opened_once(player):
    answers = [keyed(player, "/tables", {"name": "T", "practice": True, "rules": {"decks": 2}}) for _ in range(2)]
    assert [(answer.status_code, answer.json()["id"]) for answer in answers] == [(201, answers[0].json()["id"])] * 2


def test_an_answer_with_a_token_is_not_stored(player):
    assert [keyed(player, "/players", {"username": "again"}).status_code for _ in range(2)] == [201, 400]


@pytest.mark.parametrize(("key", "status"), [("k" * 255, 200), ("k" * 256, 400), ("", 400), ("\xe9", 400)])
def test_a_key_has_limits(player, key, status):
    assert keyed(player, f"{player.open_table()}/join", key=key).status_code == status


def test_a_double_click_lands_on_neither_the_next_hand_nor_the_next_round(player):
    table = player.open_table("8S 9C 8H 9D KS KH")
    sit_and_bet(table, player)
    turn = player.post(f"{table}/split")["turn"]["id"]
    player.post(f"{table}/stand", turn=turn)
    player.refused("stale_turn", f"{table}/stand", {"turn": turn})
    player.post(f"{table}/stand")
    player.refused("stale_turn", f"{table}/bet", {"amount": 1, "round": 0})


def test_the_etag_changes_with_the_table_and_the_viewer(player, visitor):
    table = player.open_table()
    known = {"If-None-Match": player.send("GET", table).headers["ETag"]}
    assert [each.send("GET", table, headers=known).status_code for each in (player, visitor)] == [304, 200]
    player.post(f"{table}/join")
    assert player.send("GET", table, headers=known).status_code == 200


def test_two_spellings_of_rules_are_one_request(player):
    first = keyed(player, "/tables", {"name": "T", "practice": True, "rules": {"insurance": True, "min_bet": 2}})
    assert (
        keyed(player, "/tables", b"name=T&practice=yes&rules.insurance=on&rules.min_bet=2.00").content == first.content
    )


def test_a_players_older_answers_are_dropped_and_their_keys_still_hold(
    player, other, monkeypatch, django_capture_on_commit_callbacks
):
    monkeypatch.setattr("blackjack_api.core.idempotency.KEPT_BYTES", 5000)
    monkeypatch.setattr("blackjack_api.core.idempotency._BYTES_BETWEEN_TRIMS", 1)

    def send(caller, key, path, **body):
        with django_capture_on_commit_callbacks(execute=True):
            return caller.send("POST", path, body, {"Idempotency-Key": key})

    table = "/tables/" + send(player, "open", "/tables", name="T", practice=True).json()["id"]
    others = send(other, "join", f"{table}/join").content
    send(player, "join", f"{table}/join", buy_in=100)
    answers = [send(player, str(number), f"{table}/top-up", amount=1).content for number in range(10)]
    kept = IdempotencyRecord.objects.filter(player_id=Player.objects.get(username=player.name).pk)
    assert 5000 <= sum(len(unpack(record.body)) for record in kept) < 5000 + len(answers[9])
    assert send(player, "9", f"{table}/top-up", amount=1).content == answers[9]
    assert send(other, "join", f"{table}/join").content == others
    oldest = send(player, "0", f"{table}/top-up", amount=1)
    assert (oldest.headers["Idempotent-Replayed"], oldest.json()["seats"][1]["stake"]) == ("true", "110.00")
    assert "was carried out" in send(player, "open", "/tables", name="T", practice=True).json()["detail"]


@pytest.mark.parametrize("seed", range(3))
def test_trims_that_come_by_chance_keep_the_newest_answers_and_little_more(
    db, monkeypatch, django_capture_on_commit_callbacks, seed
):
    monkeypatch.setattr(idempotency, "KEPT_BYTES", 20_000)
    monkeypatch.setattr(idempotency, "_BYTES_BETWEEN_TRIMS", 3000)
    monkeypatch.setattr(idempotency, "random", chance := random.Random(seed))
    for number in range(200):
        with django_capture_on_commit_callbacks(execute=True):
            keyed = idempotency.keyed_request(chance.choice([1, 2]), str(number), None)
            once(keyed, 200, lambda: "x" * chance.randrange(200, 2000))
    for player_id in (1, 2):
        records = IdempotencyRecord.objects.filter(player_id=player_id).order_by("created_at")
        long_or_dropped = [record for record in records if record.size or not record.body]
        kept = list(itertools.dropwhile(lambda record: not record.body, long_or_dropped))
        assert all(record.body for record in kept)
        summed = [record.subtotal for record in kept if record.subtotal]
        assert sum(summed[1:]) < 20_000 <= sum(summed)
        since_the_last = itertools.takewhile(lambda record: not record.subtotal, reversed(kept))
        assert sum(summed) + sum(record.size for record in since_the_last) == sum(
            len(unpack(record.body)) for record in kept
        )


def test_a_view_is_stored_in_less_than_a_third_of_its_length(player, other):
    table = player.open_table("KD 8S 9S QD 8H 9H")
    sit_and_bet(table, player, other)
    answer = keyed(player, f"{table}/stand").content
    assert len(IdempotencyRecord.objects.get().body) < len(answer) / 3


@pytest.mark.parametrize("stored", ["~WKTL/l2Zq4bVZs7AWCzOTCayUqsFABQpEts=", "^WKTtQPOfq4Y1npzhhhPTbKoFABQpEts=", None])
def test_answers_that_are_already_stored_can_be_read_packed_or_not(stored):
    answer = '{"name":"Classic","variant":"blackjack","status":"open"}'
    assert unpack(stored or answer) == answer.encode()


def test_a_key_that_was_stored_with_its_round_in_the_fingerprint_still_matches(player):
    table = player.open_table("KD 9S QD 9H")
    player.post(f"{table}/join")
    first = keyed(player, f"{table}/bet", {"amount": 10, "round": 0})
    as_released = ["bet", {"id": table.rpartition("/")[2]}, {"amount": 1000, "round": 0}]
    IdempotencyRecord.objects.update(fingerprint=idempotency.fingerprint_of(as_released))
    assert keyed(player, f"{table}/bet", {"amount": 10, "round": 0}).content == first.content
