"""Private tables: the link, and what the owner can do."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.visitors import PHONE, lose_answers

AS_ON_PLAIN_HTTP = "delete Navigator.prototype.clipboard"


def copy_link(host):
    """What the button has put on the clipboard, pasted into a field."""
    host.click("Copy")
    expect(host.button("Copied")).to_be_visible()
    field = host.page.get_by_label("Amount to bet")
    field.fill("")
    field.press("Control+V")
    return field.input_value()


def test_a_link_takes_a_newcomer_to_a_seat_until_they_are_removed(server, visit):
    host = visit(server)
    host.expected_errors = ["net::ERR_"]
    host.page.evaluate(AS_ON_PLAIN_HTTP)
    host.page.route("**/api/v1/tables", lose_answers, times=1)
    host.button("Play with friends").dblclick(delay=60)
    host.give_name()
    host.page.get_by_label("Table name").fill("Friday")
    host.page.get_by_role("combobox").select_option("vegas")
    host.button("Open the table").dblclick(delay=60)
    link = copy_link(host)
    (table,) = host.page.request.get("/api/v1/tables?mine=true").json()["results"]
    address, _, invite = link.partition("?invite=")
    assert (address, table["like"]) == (f"{server.url}/#/tables/{table['id']}", "vegas")

    friend = visit(server, link.partition("#")[2], viewport=PHONE)
    friend.expected_errors = ["net::ERR_", "403", "404"]
    friend.page.route("**/join", lose_answers, times=1)
    asked = []
    friend.page.on("request", lambda request: asked.append(request.url))
    friend.give_name()
    friend.reads("Place your bet.")
    host.sees(2, name=friend.name)
    assert [url for url in (*asked, friend.page.url) if invite in url] == []
    expect(friend.button("Manage")).to_have_count(0)

    host.click("Manage")
    host.check_access()
    host.click(f"Remove {friend.name}", "Remove the player")
    friend.is_alerted("You were removed from the table.")
    shown = host.page.get_by_role("dialog").get_by_label("Link for friends")
    expect(shown).not_to_have_value(link)
    friend.page.goto(link)
    friend.is_alerted("Ask them for the link again.")
    after_kick = shown.input_value()
    host.click("New link", "Make a new link")
    expect(shown).not_to_have_value(after_kick)
    friend.page.goto(shown.input_value())
    friend.reads("Place your bet.")


@pytest.mark.slow
def test_the_owner_pauses_sets_limits_and_deletes(server, visit):
    owner, member = server.register(), server.register()
    opened = owner.post("/tables", name="Friday", private=True)
    table = f"/tables/{opened['id']}"
    member.post(f"{table}/join", invite=opened["invite"])
    host, friend = visit(server).become(owner, "/"), visit(server).become(member, table)
    host.expected_errors = ["400", "422"]
    host.follow("Friday")
    host.click("Manage")
    host.button("Pause").dblclick(delay=60)
    friend.reads("This table is paused.")
    host.click("Resume", "Settings")
    host.page.get_by_label("Largest bet").fill("501")
    host.click("Save")
    host.is_alerted("from 1.00 to 500.00")
    host.page.get_by_label("Largest bet").fill("20")
    owner.patch(table, rules={"turn_seconds": 77})  # as another tab would
    host.click("Save")
    expect(friend.page.locator(".table-bar")).to_contain_text("Bets 1.00 to 20.00")
    assert owner.get(table)["rules"]["turn_seconds"] == 77

    host.click("Delete", "Delete the table")
    expect(host.page.get_by_role("heading", name="Public tables")).to_be_visible()
    expect(host.page.get_by_role("link", name="Friday")).to_have_count(0)
    friend.reads("The table was deleted. 100.00 went back to your bankroll.")
    host.page.goto(f"/#{table}")
    host.reads("This table was deleted.")
    expect(host.button("Manage")).to_be_hidden()
    friend.follow("Play now")
    friend.sees(1, stake="1000.00")
