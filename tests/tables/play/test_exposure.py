from tables.audit import run_audit
from tests.support.callers import sit_and_bet
from tests.support.forms import submit


def test_a_spectator_sees_both_of_the_dealers_cards_and_a_tie_loses(player, visitor):
    table = player.open_table("KD 9S 8D 9H", variant="exposure")
    sit_and_bet(table, player)
    assert visitor.get(table)["dealer"]["cards"] == ["9S", "9H"]
    result = player.post(f"{table}/stand")["you"]["last_result"]
    assert (result["hands"][0]["outcome"], result["net"]) == ("lose", "-10.00")


def test_an_operator_opens_a_table_and_reads_its_round(operator, player):
    assert submit(operator, "/admin/tables/table/add/?variant=exposure", name="Open Cards").status_code == 302
    view = sit_and_bet("/tables/open-cards", player)
    assert (view["variant"], view["rules"]["decks"], None in view["dealer"]["cards"]) == ("exposure", 8, False)
    if view["turn"]:
        player.post("/tables/open-cards/stand")
    for page in ("table/", "table/open-cards/change/", "table/open-cards/live/", "round/"):
        assert "open-cards" in operator.get(f"/admin/tables/{page}").text
    assert run_audit() == []
