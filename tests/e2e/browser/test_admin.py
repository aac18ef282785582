"""The admin under Back, double clicks and narrow screens."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.visitors import PHONE
from tests.support.browser import open_page
from tests.support.servers import ADMIN_PASSWORD
from tests.support.stored import table_id


@pytest.fixture(scope="module")
def page(browser, server):
    page = open_page(browser, server)
    page.goto("/admin/")
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(ADMIN_PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.get_by_role("heading", name="The floor").wait_for()
    return page


def confirm(page, label, **values):
    for field, value in {"Reason": "Because", **values}.items():
        page.get_by_label(field).fill(value)
    page.get_by_role("button", name=label).click()


def deal(player, table):
    return player.post(f"{table}/bet", amount=10)["round"]


def open_player(page, player):
    page.goto(f"/admin/accounts/player/?q={player.name}")
    page.locator("#result_list").get_by_role("link", name=player.name).click()


def test_back_after_a_credit_offers_no_second_one(server, page):
    player = server.register()
    open_player(page, player)
    page.get_by_role("link", name="Credit or debit").click()
    confirm(page, "Credit or debit", Amount="25")
    expect(page.locator("#bankroll")).to_have_text("1025.00")
    page.go_back()
    expect(page.get_by_role("heading", name="This form has already been sent")).to_be_visible()
    page.get_by_role("link", name="Start a new form").click()
    expect(page.get_by_label("Amount")).to_be_empty()
    confirm(page, "Credit or debit", Amount="25")
    expect(page.locator("#bankroll")).to_have_text("1050.00")


def test_saving_the_policy_comes_back_to_a_fresh_form(page):
    page.goto("/admin/accounts/policy/")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".messagelist")).to_contain_text("successfully")
    expect(page.get_by_label("Starting bankroll")).to_have_value("1000.00")


def test_a_void_stays_with_its_round_through_reload_and_back(server, page):
    player = server.register()
    table = player.open_table("KD 9S QD 9H " * 3)
    page.goto(f"/admin/tables/table/{table_id(table)}/live/")
    player.post(f"{table}/join")
    deal(player, table)
    page.get_by_role("link", name="Void the round").click()  # which appears as the round begins
    expect(page.get_by_text("This voids round 1")).to_be_visible()
    player.post(f"{table}/stand")
    deal(player, table)
    page.reload()
    confirm(page, "Void the round")
    expect(page.get_by_text("Round 1 is not running")).to_be_visible()

    page.get_by_role("link", name="Cancel").click()
    page.get_by_role("link", name="Void the round").click()
    confirm(page, "Void the round")
    expect(page.locator(".messagelist")).to_contain_text("done")
    assert deal(player, table) == 3
    page.go_back()
    expect(page.get_by_role("heading", name="This form has already been sent")).to_be_visible()


@pytest.mark.slow
def test_a_new_table_keeps_its_name_shows_its_edge_and_is_made_once(server, page):
    page.goto("/admin/tables/table/add/")
    page.get_by_label("Name").fill("Twice & more")
    page.get_by_role("link", name="Relaxed").click()
    expect(page.get_by_label("Turn seconds")).to_have_value("120")
    expect(page.get_by_label("Name")).to_have_value("Twice & more")
    expect(page.locator("#edge")).to_have_text("The house edge is 0.403%.")
    page.get_by_label("Decks").fill("0")
    expect(page.locator("#edge")).to_contain_text("decks: Give a whole number from 1 to 100.")
    page.get_by_label("Decks").fill("1")
    expect(page.locator("#edge")).to_contain_text("favour the player: the house edge is -0.182%")
    page.get_by_role("checkbox", name="Perfect Pairs").check()
    page.get_by_label("Coloured").fill("50")
    expect(page.locator("#edge")).to_contain_text("The pay table of Perfect Pairs favours the player.")
    page.evaluate("""() => {
        const form = document.forms.table_form;
        const send = () => fetch(location, {method: "POST", body: new URLSearchParams(new FormData(form))});
        return Promise.all([send(), send(), send()]);
    }""")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".messagelist")).to_contain_text("already been sent")
    (made,) = [table["id"] for table in server.visitor.all_of("/tables") if table["name"] == "Twice & more"]
    server.admin().patch(f"/tables/{made}", status="closed")


def test_back_after_clearing_a_name_does_not_bring_it_back(server, page):
    player = server.register()
    player.patch("/me", display_name="שלום & more")
    open_player(page, player)
    page.get_by_role("link", name="Change the display name").click()
    expect(page.get_by_label("Display name")).to_have_value("שלום & more")
    confirm(page, "Change the display name", **{"Display name": ""})
    expect(page.locator(".messagelist")).to_contain_text("done")
    page.go_back()
    expect(page.get_by_role("heading", name="This form has already been sent")).to_be_visible()
    assert player.get("/me")["display_name"] == player.name


def test_a_new_key_survives_a_double_click_and_is_not_shown_again(server, page):
    page.goto("/admin/accounts/app/add/")
    page.get_by_role("textbox", name="Name:").fill("Clicked twice")
    page.get_by_role("button", name="Save").click()
    first = page.locator("#key").inner_text()
    page.reload()
    expect(page.locator(".messagelist")).to_contain_text(f"The key {first[:10]}… was made, and cannot be shown again.")

    page.get_by_role("link", name="Add a key").click()
    page.get_by_label("Reason").fill("Because")
    with page.expect_navigation():  # the second click comes while the first is on its way
        page.evaluate("""() => {
            const button = document.querySelector(".confirm button");
            button.click();
            setTimeout(() => button.click(), 5);
        }""")
    second = page.locator("#key").inner_text()
    page.go_back()
    page.get_by_role("link", name="See the result").click()
    expect(page.locator("#keys code")).to_have_text([f"{first[:10]}…", f"{second[:10]}…"])
    assert second not in page.content()


def test_hands_fit_a_laptop_and_every_form_a_phone(server, page):
    player, table = server.register("W" * 20), server.admin().open_table(practice=False)
    player.patch("/me", display_name="W" * 32)
    player.post(f"{table}/join")
    while not player.post(f"{table}/bet", amount=1)["turn"]:
        pass
    for address in ("/admin/tables/hand/", "/admin/tables/table/?q=classic"):
        page.goto(address)
        expect(page.locator("#result_list tbody tr").first.locator("td").last).to_be_in_viewport(ratio=1)

    page.set_viewport_size(PHONE)
    open_player(page, player)
    of_player, of_table = page.url.partition("change/")[0], f"/admin/tables/table/{table_id(table)}/"
    for address in (
        *(f"{of_player}{part}/" for part in ("change", "adjust", "password", "display-name")),
        *(f"{of_table}{part}/" for part in ("change", "live", "void", "unseat", "history")),
        *(f"/admin/accounts/{part}/" for part in ("policy", "player/add", "app/add", "appevent")),
        *(f"/admin/tables/{part}/" for part in ("table", "table/add", "hand", "daytally")),
    ):
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], address
    page.set_viewport_size({"width": 1280, "height": 720})
    server.admin().patch(table, status="closed")


def test_each_save_button_leads_on_and_an_old_form_keeps_a_colleagues_side_bets(server, page):
    def press(button):
        with page.expect_navigation():
            page.get_by_role("button", name=button).click()
        expect(page.locator(".messagelist")).to_contain_text("successfully")
        expect(page.locator("[name=_save]")).to_be_visible()

    page.goto("/admin/auth/group/add/")
    for name, button in (("Early", "add another"), ("Late", "continue editing"), ("Night", "continue editing")):
        page.get_by_label("Name").fill(name)
        press(button)
    open_player(page, server.register())
    press("continue editing")

    table = server.register().open_table()
    page.goto(f"/admin/tables/table/{table_id(table)}/change/")
    server.admin().patch(table, rules={"side_bets": ["buster"]})
    page.get_by_role("checkbox", name="Perfect Pairs").check()
    press("continue editing")
    assert set(server.admin().get(table)["rules"]["side_bets"]) == {"perfect_pairs", "buster"}
    press("add another")
