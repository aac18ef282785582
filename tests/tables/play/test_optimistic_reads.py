"""A move that starts without the table's lock must come out as if it had held it."""

import pytest

from tables.audit import run_audit
from tables.play.services import changes
from tables.play.store import shoes
from tests.support.callers import sit_and_bet
from tests.support.stored import real_table, stack_cards

pytestmark = pytest.mark.postgres


@pytest.fixture
def locks(monkeypatch):
    taken, read = [], changes.read_table

    def noting(name, lock=False, caller=None):
        taken.append(lock)
        return read(name, lock=lock, caller=caller)

    monkeypatch.setattr(changes, "read_table", noting)
    return taken


@pytest.fixture
def after_the_read(monkeypatch):
    def arrange(meanwhile):
        def fetch(*arguments):
            monkeypatch.setattr(changes, "read_optimistically", real)
            found = real(*arguments)
            meanwhile()
            return found

        real = changes.read_optimistically
        monkeypatch.setattr(changes, "read_optimistically", fetch)

    return arrange


def test_a_whole_round_takes_no_lock_at_a_shared_table_or_at_ones_own(staff, player, locks, monkeypatch):
    monkeypatch.setattr("tables.play.store.optimistic_reads.MAX_READ_AGE_MS", 60_000)
    table = real_table(staff, "KD 9S QD 9H")
    player.post(f"{table}/join")
    player.get("/tables/@me")
    locks.clear()
    for path in (table, "/tables/@me"):
        view = player.post(f"{path}/bet", amount=10)
        while view["turn"]:
            view = player.post(f"{path}/stand")
    assert (locks, run_audit()) == ([], [])


def test_a_bet_that_another_overtakes_is_made_again_and_both_count(staff, player, other, after_the_read):
    table = real_table(staff, "KD KS 9S QD QS 9H")
    for each in (player, other):
        each.post(f"{table}/join")
    after_the_read(lambda: other.post(f"{table}/bet", amount=5))
    view = player.post(f"{table}/bet", amount=10)
    assert ([seat["bet"] for seat in view["seats"]], view["phase"], run_audit()) == (["10.00", "5.00"], "playing", [])


def test_a_copy_of_a_move_that_overtakes_it_gives_it_its_answer(staff, player, after_the_read):
    table = real_table(staff, "2D 9S 3D 9H 4D 5D")
    sit_and_bet(table, player)

    def hit():
        return player.send("POST", f"{table}/hit", headers={"Idempotency-Key": "once"})

    after_the_read(hit)
    answer = hit()
    assert (answer.headers["Idempotent-Replayed"], answer.json()["seats"][0]["hands"][0]["total"]) == ("true", 9)


def test_a_hit_does_not_draw_from_a_shoe_that_a_stand_has_just_retired(player, after_the_read):
    table = player.get("/tables/@me")["id"]
    stack_cards(table, "KS 9C QH")  # the hole card comes from the shoe
    player.post("/tables/@me/bet", amount=1)

    def stand_on_another_worker():
        stack_cards(table, "8S 8S")  # so that the dealer draws no more from it
        player.post("/tables/@me/stand")
        shoes._stored_cards.cache_clear()

    after_the_read(stand_on_another_worker)
    assert (player.send("POST", "/tables/@me/hit").status_code, run_audit()) == (409, [])


def test_a_bet_at_ones_own_table_does_not_spend_what_has_just_left_the_bankroll(staff, player, after_the_read):
    table = real_table(staff)
    player.get("/tables/@me")
    after_the_read(lambda: player.post(f"{table}/join", buy_in=995))
    player.refused("insufficient_funds", "/tables/@me/bet", {"amount": 10})
    assert run_audit() == []


def test_a_move_that_stalls_is_made_again_so_that_the_next_turn_has_all_its_time(staff, player, locks, monkeypatch):
    table = real_table(staff, "2D 9S 3D 9H 4D")
    sit_and_bet(table, player)
    locks.clear()
    monkeypatch.setattr("tables.play.store.optimistic_reads.MAX_READ_AGE_MS", 0)
    assert (player.post(f"{table}/hit")["seats"][0]["hands"][0]["total"], locks) == (9, [True])


def test_a_round_that_ends_with_a_cash_out_locks_the_bankrolls(staff, player, other, locks):
    table = real_table(staff, "KD KS 9S QD QS 9H")
    sit_and_bet(table, player, other)
    player.post(f"{table}/leave")
    locks.clear()
    other.post(f"{table}/stand")
    assert (locks, player.get("/me")["bankroll"], run_audit()) == ([True], "1010.00", [])
