"""The admin's first page as it updates itself, and every list at the widths of a laptop and a phone."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.visitors import PHONE
from tests.support.browser import open_page
from tests.support.servers import ADMIN_PASSWORD, Site
from tests.support.stored import table_id

LAPTOP = {"width": 1280, "height": 720}
# Waits for the layout that follows a change of width, and lists each cell that is out of sight or clips its text.
CUT_OFF = """async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    const page = document.documentElement;
    const cells = [...document.querySelectorAll("#content :is(td, th):not(.visually-hidden *)")].filter((cell) => {
        const edge = Math.min(page.clientWidth, cell.closest("table").parentElement.getBoundingClientRect().right);
        return cell.getBoundingClientRect().right > edge + 1 || cell.scrollWidth > cell.clientWidth + 1;
    });
    return [...(page.scrollWidth > page.clientWidth ? ["the page"] : []), ...cells.map((cell) => cell.innerText)];
}"""


@pytest.fixture(scope="module")
def server(tmp_path_factory, started_once):
    """A server of its own, so that other tests' players do not crowd the floor."""
    with Site(tmp_path_factory.mktemp("floor"), copy_of=started_once) as site:
        assert site.run("app", "add", "W" * 60).returncode == 0
        yield site.serve()


@pytest.fixture(scope="module")
def page(browser, server):
    page = open_page(browser, server, timezone_id="Asia/Tokyo")
    page.clock.install()
    page.goto("/admin/")
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(ADMIN_PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.get_by_role("heading", name="The floor").wait_for()
    return page


@pytest.fixture(scope="module")
def table(server):
    table, player = server.admin().open_table(practice=False), server.register("M" * 20)
    player.patch("/me", display_name="M" * 32)
    player.post(f"{table}/join")
    while not player.post(f"{table}/bet", amount=1)["turn"]:
        pass
    player.post(f"{table}/stand")
    return table


def test_the_floor_updates_under_the_focus_and_typed_text(server, table, page):
    page.goto("/admin/")
    expect(page.locator("#zone")).to_have_text("Times are in Asia/Tokyo")
    box, link = page.get_by_label("Find anything"), page.locator("#playing").get_by_role("link", name="Tables in use")
    box.fill(f"{table_id(table)} 1")
    link.focus()
    before = page.locator("#playing").inner_text()
    server.register().post(f"{table}/join")
    page.clock.fast_forward(5000)
    expect(page.locator("#playing")).not_to_have_text(before, use_inner_text=True)
    expect(link).to_be_focused()
    box.press("Enter")
    page.get_by_role("link", name="Round 1 at").click()
    expect(page.locator("#story")).to_contain_text("JST")
    assert page.errors == []


def test_no_column_is_cut_off_on_a_laptop_or_a_phone(table, page):
    page.goto("/admin/")
    lists = page.locator("#content-main th a").evaluate_all("links => links.map((link) => link.pathname)")
    assert len(lists) >= 14
    player = page.locator("#playing a[href*='/player/']").first.get_attribute("href")
    others = [player, f"/admin/tables/round/at/{table_id(table)}/1/", "/admin/tables/table/?app=all&kind=in+use"]
    cut_off = {}
    for address in ("/admin/", *lists, *others):
        page.goto(address)
        for size in (PHONE, LAPTOP):
            page.set_viewport_size(size)
            cut_off[address, size["width"]] = page.evaluate(CUT_OFF)
    assert {where: cells for where, cells in cut_off.items() if cells} == {}
