"""The search box, and the searches of the admin's lists."""

import pytest

from accounts.models import App, FormerName, Player
from tables.models import Round
from tests.support.admin_pages import FLOOR, words
from tests.support.callers import sit_and_bet
from tests.support.forms import submit
from tests.support.operators import employ
from tests.support.stored import real_table, stack_cards

SEARCH = "/admin/search/"


@pytest.fixture
def ids(staff, player, other, app):
    """`first` has played at the Back Room and `second` at its copy. `first` also sits at a private table."""
    table = real_table(staff, "KD 9S QD 9H", seats=1)
    staff.patch(table, name="Back Room")
    player.patch("/me", display_name="Zoë Q")
    sit_and_bet(table, player)
    stack_cards(copy := other.post(f"{table}/join", overflow=True)["id"], "KD 9S QD 9H")
    other.post(f"/tables/{copy}/bet", amount=10)
    private = staff.post("/tables", name="Friday Friends", private=True, like="test")
    player.post(f"/tables/{private['id']}/join", invite=private["invite"])
    Player.objects.filter(username="second").update(app=App.objects.get(), external_id="u-77")
    return {"copy": copy, "private": private["id"]}


def found(browser, term):
    page = browser.get(SEARCH, {"find": term})
    return {kind: [str(row) for row in rows] for kind, rows in page.context["found"].items()}


def test_the_box_finds_players_tables_apps_and_rounds(operator, ids):
    FormerName.objects.create(player=Player.objects.get(username="first"), username="Rude")
    assert found(operator, "rude")["players"] == ["first"]
    for term, name in (("FIRST", "first"), ("zoe\u0308 q", "first"), ("Zo", "first"), ("u-77", "second")):
        assert found(operator, term)["players"] == [name]
    for term in ("friday fr", ids["private"], f"https://example.com/#/tables/{ids['private']}?invite=x"):
        assert found(operator, term) == {"tables": ["Friday Friends"]}
    assert found(operator, "bot") == {"apps": ["Bot"]}
    story = f"https://example.com/admin/tables/round/{Round.objects.get(table='test').pk}/change/"
    assert found(operator, story) == {"rounds": ["test round 1"]}
    for term in (
        *(
            "test 1",
            "Test #1",
            "back room, round 1",
            "Round 1 at test",
            " “test  1”. ",
            "test\u00a01",
            "test/1/1/hand/0",
        ),
        *("example.com/admin/tables/round/at/test/1/", "https://example.com/api/v1/tables/test/rounds/1/review"),
    ):
        assert found(operator, term)["rounds"][0] == "test round 1", term
    for term in ("", "test 2", "%", "test " + "9" * 30, f"/tables/round/{'9' * 30}/", "a b " * 74):
        assert "rounds" not in found(operator, term)
    assert "at most 300 characters" in words(operator.get(SEARCH, {"find": "x" * 301}))


def test_the_box_goes_by_permission(ids, visitor):
    kinds = {"view_player": "players", "view_table": "tables", "view_app": "apps", "view_round": "rounds"}
    for permission, kind in kinds.items():
        browser = employ(visitor.register(), permissions=[permission])
        assert {each for term in ("first", "bot", "test 1") for each in found(browser, term)} == {kind}


def test_lists_are_searched_by_every_name(operator, ids):
    def rows(address, term):
        return list(operator.get(address, {"q": term}).context["cl"].result_list)

    assert [table.pk for table in rows(FLOOR, "friday")] == [ids["private"]]
    assert {table.pk for table in rows(FLOOR, "Zoë Q")} == {"test", ids["private"]}
    assert {table.pk for table in rows(FLOOR, "test")} == {"test", ids["copy"]}
    for model in ("hand", "bet", "round"):
        for term, tables in (("zoë q", {"test"}), ("u-77", {ids["copy"]}), ("test", {"test", ids["copy"]})):
            assert {row.table_id for row in rows(f"/admin/tables/{model}/", term)} == tables
    assert {row.table_id for row in rows("/admin/tables/seat/", "Friday friends")} == {ids["private"]}
    assert [account.player.username for account in rows("/admin/accounts/account/", "u-77")] == ["second"]
    submit(operator, f"{FLOOR}{ids['private']}/pause/", reason="Late")
    assert "Reason: Late" in rows("/admin/admin/logentry/", "friday friends")[0].change_message
