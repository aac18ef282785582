import pytest


def test_only_staff_open_real_tables(staff, player, visitor):
    assert "practice" in player.refused("forbidden", "/tables", {"name": "Mine"})["detail"]
    assert [staff.post("/tables", name="High Rollers!")["id"] for _ in range(2)] == ["high-rollers", "high-rollers-2"]
    assert staff.post("/tables", name="♠♠♠")["id"] == "table"
    assert [table["id"] for table in visitor.all_of("/tables?limit=1")].count("high-rollers") == 1
    assert visitor.get("/tables/High-Rollers")["you"] is None


def test_a_practice_table_is_unlisted_but_open_to_who_knows_it(player, other, visitor):
    table = player.open_table()
    assert visitor.all_of("/tables") == other.all_of("/tables?practice=true") == []
    assert len(player.all_of("/tables?practice=true")) == 1
    assert other.post(f"{table}/join")["seats"][0]["stake"] == "1000.00"


@pytest.mark.parametrize("extra", [{"script": ["AS"]}, {"players": ["a"]}])
def test_only_a_practice_table_has_a_script_or_hot_seats(staff, extra):
    assert list(staff.refused("invalid", "/tables", {"name": "Rigged", **extra})["errors"]) == list(extra)


@pytest.mark.parametrize(("script", "cause"), [(["AS", "1H"], "Item 2 (1H)"), (["AS"] * 1001, "at most 1000")])
def test_a_bad_script_is_refused(player, script, cause):
    assert cause in player.refused("invalid", "/tables", {"name": "T", "practice": True, "script": script})["detail"]
