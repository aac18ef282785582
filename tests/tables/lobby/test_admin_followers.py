"""Closing or deleting a table that others take their game from."""

import pytest

from accounts.models import App, Policy
from blackjack_api.values.errors import ServiceError
from tables.lobby.services.opening import delete_unused_table
from tables.models import Table
from tests.support.admin_pages import FLOOR, last_logged, words
from tests.support.forms import submit
from tests.support.stored import real_table, table_id


@pytest.mark.parametrize(
    ("follower", "named"),
    [("policy", "the policy's usual table"), ("app", "usual table of the app Bot"), ("private", "1 private table")],
)
def test_a_followed_table_is_deleted_only_once_nothing_follows_it(operator, staff, player, app, follower, named):
    real_table(staff)
    if follower == "policy":
        Policy(usual_table="test").save()
    elif follower == "app":
        App.objects.update(usual_table="test")
    else:
        private = "/tables/" + player.post("/tables", name="Ours", private=True, like="test")["id"]
        player.patch(private, status="closed")  # its owner could reopen it
    assert named in " ".join(operator.get(f"{FLOOR}test/close/").context["form"].particulars)
    page = operator.post(f"{FLOOR}test/delete/", {"post": "yes"})
    assert (named in page.context["protected"][0], "cannot be deleted" in words(page)) == (True, True)
    operator.post(FLOOR, {"action": "delete_selected", "_selected_action": "test", "post": "yes"})
    with pytest.raises(ServiceError, match="take their game"):
        delete_unused_table("test")

    Policy.objects.update(usual_table="classic")
    App.objects.update(usual_table="")
    if follower == "private":
        player.ok("DELETE", private)
    assert operator.post(f"{FLOOR}test/delete/", {"post": "yes"}).status_code == 302
    assert not Table.objects.filter(pk="test").exists()


@pytest.mark.parametrize("by", ["admin", "app"])
def test_deleting_an_apps_table_strands_neither_stakes_nor_its_usual_table(operator, app, by):
    table, user = real_table(app), app.acting_for("ann")
    App.objects.update(usual_table=table_id(table))
    private = "/tables/" + user.post("/tables", name="Ours", private=True)["id"]
    user.post(f"{private}/join", buy_in=100)
    if by == "admin":
        page = f"{FLOOR}{table_id(table)}/discard/"
        warning = words(operator.get(page))
        assert "1 private table will close for good" in warning
        assert "app Bot. Its own tables and new private tables will play blackjack by the default rules" in warning
        submit(operator, page, reason="Unused")
        assert last_logged()[2].startswith(f"Changed usual table from {table_id(table)} to the policy's")
    else:
        app.ok("DELETE", table)
    view = user.get(private)
    assert (view["status"], view["seats"], user.get("/me")["bankroll"]) == ("closed", [], "1000.00")
    assert App.objects.get().usual_table == ""


def test_a_private_table_whose_original_is_already_gone_closes(staff, player):
    real_table(staff)
    private = "/tables/" + player.post("/tables", name="Ours", private=True, like="test")["id"]
    player.post(f"{private}/join", buy_in=100)
    Table.objects.filter(pk="test").delete()
    assert (player.get(private)["status"], player.get("/me")["bankroll"]) == ("closed", "1000.00")
