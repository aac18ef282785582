from datetime import timedelta

import pytest
from django.db.models import F

from tables.audit import run_audit
from tables.lobby.services import opening
from tables.lobby.services.clearing import clear_idle_tables
from tables.models import Bet, Event, Hand, Round, Seat, Shoe, Table
from tests.support.callers import sit_and_bet
from tests.support.jobs import shrink_batches, tidy_up
from tests.support.servers import eventually
from tests.support.stored import table_id

KINDS = (Round, Hand, Bet, Event, Shoe)


def count_rows(table):
    return sum(model.objects.filter(table=table_id(table)).count() for model in KINDS)


@pytest.fixture
def marked(player):
    """Three rounds were settled at it, and a fourth is running."""
    table = player.open_table("AD 9S QD 9H " * 3 + "KD 9S QD 9H")
    sit_and_bet(table, player)
    for _ in range(3):
        player.post(f"{table}/bet", amount=1)
    Table.objects.update(changed_at=F("changed_at") - timedelta(days=2))
    assert clear_idle_tables() == 1
    return table


def test_a_marked_table_is_gone_from_the_api(player, marked, monkeypatch):
    for route in ("", "/rounds", "/rounds/1", "/shoes", "/shoes/1", "/events"):
        player.refused("not_found", marked + route, method="GET")
    for route in ("/stand", "/join", "/leave"):
        player.refused("not_found", marked + route)
    player.refused("not_found", marked, {"status": "closed"}, method="PATCH")
    assert (player.all_of("/tables?practice=true"), player.get("/me")["seats"]) == ([], [])
    assert Table.with_clearing.get().wake_at is None
    monkeypatch.setattr(opening, "MAX_PER_PLAYER", 1)
    player.open_table()


def test_a_marked_table_is_gone_from_the_admin(operator, other, marked):
    kept = other.open_table("KD 9S QD 9H")
    sit_and_bet(kept, other)
    for page in ("table/?kind", "seat/?chips", "round/?chips", "hand/?chips", "bet/?chips"):
        practice, real = (operator.get(f"/admin/tables/{url}").text for url in (f"{page}=practice", page.split("?")[0]))
        assert table_id(kept) in practice
        assert table_id(marked) not in practice + real
    assert "Location" not in operator.get(f"/admin/tables/round/at/{table_id(marked)}/1/")


def test_its_rows_go_bit_by_bit_and_the_books_stay_sound(other, marked, monkeypatch):
    shrink_batches(monkeypatch, 3)
    kept = other.open_table("KD 9S QD 9H")
    sit_and_bet(kept, other)
    rows_kept = count_rows(kept)
    while left := count_rows(marked):
        assert run_audit() == []
        assert tidy_up()
        assert 1 <= left - count_rows(marked) <= 3
    assert (tidy_up(), tidy_up()) == (True, False)
    assert (Table.with_clearing.get().pk, count_rows(kept)) == (table_id(kept), rows_kept)
    Seat.objects.update(bet=1)
    assert any(fault.startswith("live bets") for fault in run_audit())


def test_making_room_only_marks(player, monkeypatch):
    monkeypatch.setattr(opening, "MAX_PER_PLAYER", 1)
    closed = player.open_table()
    player.patch(closed, status="closed")
    rows = count_rows(closed)
    player.open_table()
    player.refused("not_found", closed, method="GET")
    assert count_rows(closed) == rows > 0


def test_several_clocks_finish_what_a_killed_server_left(site):
    server = site.serve()
    player = server.register()
    for _ in range(5):
        sit_and_bet(player.open_table("KD 9S QD 9H"), player)
    server.kill()
    site.query("UPDATE tables_table SET clearing = TRUE, wake_at = NULL WHERE practice")
    site.query("DELETE FROM tables_round")
    clocks = [site.start("clock") for _ in range(2)]
    eventually(lambda: not site.query("SELECT id FROM tables_table WHERE practice"))
    assert not any("Traceback" in clock.output for clock in clocks)
