from datetime import timedelta

from django.db.models import F

from tables.lobby.services import opening
from tables.models import Event, Hand, Shoe, Table
from tests.support.callers import sit_and_bet
from tests.support.jobs import tidy_up
from tests.support.stored import real_table, table_id


def test_a_player_has_only_so_many_and_closing_one_makes_room(player, other, monkeypatch):
    monkeypatch.setattr(opening, "MAX_PER_PLAYER", 2)
    first, _ = player.open_table(), player.open_table()
    player.refused("limit_reached", "/tables", {"name": "T", "practice": True})
    other.open_table()
    other.refused("forbidden", first, {"status": "closed"}, method="PATCH")
    player.patch(first, status="closed")
    player.open_table()
    assert len(player.all_of("/tables?practice=true")) == 2


def test_a_day_without_a_change_clears_a_practice_table_away(staff, player):
    old, real, recent = player.open_table("KD 9S QD 9H"), real_table(staff), player.open_table()
    sit_and_bet(old, player)
    Table.objects.update(changed_at=F("changed_at") - timedelta(hours=24, seconds=1))
    player.post(f"{recent}/join")
    assert (tidy_up(), tidy_up()) == (True, False)
    assert set(Table.with_clearing.values_list("pk", flat=True)) == {table_id(real), table_id(recent)}
    assert not any(model.objects.filter(table=table_id(old)).exists() for model in (Event, Hand, Shoe))


def test_a_hot_seat_game_over_http(player):
    table = player.open_table("KD KC 9S QD 7C 9H", players=["Zoë", "<south>"])
    player.post(f"{table}/bet", amount=20, seat=2)
    player.post(f"{table}/bet", amount=10)
    assert player.post(f"{table}/stand")["you"]["seat"] == 2
    view = player.post(f"{table}/stand")
    assert [(seat["player"], seat["stake"]) for seat in view["seats"]] == [("Zoë", "1010.00"), ("<south>", "980.00")]
    assert (view["rules"]["turn_seconds"], player.get("/me")["in_play"]) == (None, "0.00")
