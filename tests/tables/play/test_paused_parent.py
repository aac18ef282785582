import pytest

from tests.support.stored import real_table, stack_cards, table_id

pytestmark = pytest.mark.usefixtures("sound_books")


@pytest.fixture
def promotion(staff):
    return real_table(staff, blackjack_pays="2:1")


def test_a_player_s_own_table_pauses_and_resumes_with_its_parent(staff, player, promotion):
    own = player.patch("/tables/@me", like=table_id(promotion))["id"]
    stack_cards(f"/tables/{own}", "KS 9C QH 9D")
    player.post("/tables/@me/bet", amount=10)
    staff.patch(promotion, status="paused")
    player.post("/tables/@me/stand")
    assert player.refused("table_closed", "/tables/@me/bet", {"amount": 10})["reason"] == "original_paused"
    assert player.get("/tables/@me")["you"]["actions"] == []
    staff.patch(promotion, status="open")
    assert player.post("/tables/@me/bet", amount=10)["round"] == 2


def test_a_player_can_pick_another_game_meanwhile(staff, player, promotion):
    player.patch("/tables/@me", like=table_id(promotion))
    staff.patch(promotion, status="paused")
    assert player.get("/tables/@me")["status"] == "paused"
    assert player.patch("/tables/@me", like=table_id(real_table(staff)))["status"] == "open"


def test_a_private_table_resumes_unless_its_owner_paused_it(staff, player, promotion):
    tables = [f"/tables/{player.post('/tables', name='T', private=True, like=table_id(promotion))['id']}" for _ in "ab"]
    player.post(f"{tables[0]}/join")
    staff.patch(promotion, status="paused")
    assert player.refused("table_closed", f"{tables[0]}/bet", {"amount": 10})["reason"] == "original_paused"
    player.refused("table_closed", tables[0], {"status": "open"}, "PATCH")
    player.patch(tables[1], status="paused")
    staff.patch(promotion, status="open")
    assert [player.get(each)["status"] for each in tables] == ["open", "paused"]
