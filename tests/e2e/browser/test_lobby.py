"""Any name in the first dialog, a place in a queue, a guest who has left, and being signed out elsewhere."""

from playwright.sync_api import expect

from tests.e2e.browser.visitors import PHONE, lose_answers


def test_any_name_gives_one_player_and_a_signed_out_one_is_told(server, visit):
    guest = visit(server)
    guest.expected_errors = ["net::ERR_", "401", "404", "500"]
    page, guest.name = guest.page, "José Ann"
    page.route("**/api/v1/players", lose_answers, times=1)
    page.route("**/api/v1/sessions", lambda route: route.fulfill(status=500), times=1)
    guest.follow("Play now")
    guest.give_name()
    guest.is_alerted("Something went wrong")
    page.reload()
    guest.give_name()
    guest.sees(1, name="José Ann")
    assert page.request.get("/api/v1/me").json()["username"] == "jose_ann"

    page.goto("/#/limits")
    with page.expect_download() as download:
        guest.follow("Download my data")
    assert download.value.suggested_filename == "blackjack.zip"
    page.route("**/me/export", lambda route: route.abort(), times=1)
    guest.follow("Download my data")
    guest.is_told("The download failed. The server does not answer.")
    cookies = page.context.cookies()
    page.context.clear_cookies()
    guest.follow("Download my data")
    guest.is_told("The download failed. You are signed out.")

    page.context.add_cookies(cookies)
    page.goto("/?again#/")
    expect(page.get_by_text("You play as")).to_be_visible()
    page.context.clear_cookies()
    guest.follow("Play now")
    expect(page.get_by_role("dialog")).to_contain_text("You were signed out. Sign in again")
    guest.check_access()


def test_a_place_in_a_queue_shows_and_a_guest_who_has_left_can_be_removed(server, visit):
    owner, member = server.register(), server.register()
    opened = owner.post("/tables", name="Friday", private=True, rules={"seats": 1})
    table = f"/tables/{opened['id']}"
    member.patch("/me", display_name="Zoë")
    member.post(f"{table}/join", invite=opened["invite"])
    owner.post(f"{table}/join")
    host = visit(server, viewport=PHONE).become(owner, "/")
    expect(host.page.get_by_role("link", name="Friday")).to_contain_text("you are number 1 in the queue")
    member.post(f"{table}/leave")
    host.is_alerted("Your seat at Friday is ready.")
    assert host.page.title().startswith("Your seat is ready")
    host.check_access()
    host.follow("Go to your seat")
    host.click("Manage")
    expect(host.page.get_by_role("list", name="Guests")).to_contain_text("Zoë is not at the table")
    host.click(f"Remove {member.name}", "Remove the player")
    expect(host.page.get_by_text("Nobody else is here yet.")).to_be_visible()
    member.refused("not_found", table, method="GET")
