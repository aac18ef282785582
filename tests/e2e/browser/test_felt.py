"""The order in which a round is shown, its payouts and its sounds, in real Chromium."""
# ruff: noqa: RUF001

import re

from playwright.sync_api import expect

from tests.support.callers import sit_and_bet

# Notes each state of the table that differs from the one before, and counts the sounds.
WATCH = """() => {
    const text = (selector) => document.querySelector(selector).textContent;
    Object.assign(window, { states: [], sounds: 0 });
    new MutationObserver(() => {
        const cards = [...document.querySelectorAll(".dealer .card")].map((card) => card.dataset.card).join(" ");
        const isTold = text(".headline").includes("You won");
        const state = [cards, text(".dealer .total"), text(".mine .net"), text(".mine .stake"), isTold];
        if (String(state) !== String(states.at(-1))) states.push(state);
    }).observe(document.querySelector(".table-page"), { childList: true, subtree: true });
    const { start } = AudioScheduledSourceNode.prototype;
    AudioScheduledSourceNode.prototype.start = function (when) {
        sounds++;
        start.call(this, when);
    };
}"""


def test_the_result_comes_after_the_dealers_last_card(server, visit):
    player = server.register()
    table = player.open_table("TS 6C TH 5D 4H KD  " * 3)
    sit_and_bet(table, player)
    guest = visit(server, reduced_motion="no-preference").become(player, table)
    page = guest.page
    guest.has_moves("Hit", "Stand", "Double", "Split", "Hint")
    expect(page).to_have_title(re.compile("^▶ Your turn"))
    expect(page.locator(".countdown.ending")).to_have_count(0)
    page.clock.install(time="2001-01-01T00:00:00Z")
    page.clock.pause_at("2001-01-02T00:00:00Z")
    page.evaluate(WATCH)

    guest.click("Stand")
    guest.reads("The dealer plays")
    page.clock.run_for(3000)
    guest.reads("You won 10.00.")
    stake = guest.seat(1).locator(".stake").inner_text()
    before = f"{float(stake) - 20:.2f}"
    assert page.evaluate("states")[-4:] == [
        ["6C 5D", "", "", before, False],
        ["6C 5D 4H", "", "", before, False],
        ["6C 5D 4H KD", "", "", before, False],
        ["6C 5D 4H KD", "25", "+10.00", stake, True],
    ]
    assert page.evaluate("sounds") > 0

    player.post(f"{table}/again")  # the deal comes unasked, and is still over within a second
    guest.reads("Dealing")
    page.clock.run_for(1000)
    guest.has_moves("Hit", "Stand", "Double", "Split", "Hint")

    for name in ("Sound", "Fast play"):
        page.get_by_role("switch", name=name).click()
        page.clock.run_for(1000)  # a second press at once would count as a double press
    page.reload()
    expect(page.get_by_role("switch", name="Sound")).not_to_be_checked()
    page.evaluate(WATCH)
    guest.click("Stand")
    guest.reads("You won 10.00.")  # with the clock still stopped
    assert page.evaluate("sounds") == 0


def test_every_payout_is_on_the_felt_of_a_small_phone(server, visit):
    player = server.register()
    rules = {"boxes": 3, "side_bets": {"perfect_pairs": {}}, "insurance": True}
    table = player.open_table("AS TS 8S AD KD 9C 8D KC  AS 9S 8S TD KD 9C 7D 7C", **rules)
    player.post(f"{table}/join")
    player.post(f"{table}/bet", amount=10, boxes=3, side={"perfect_pairs": 1})
    guest = visit(server, viewport={"width": 360, "height": 600}).become(player, table)
    page = guest.page
    guest.reads("Insurance for 15.00?")
    expect(page.locator(".dealer .badge")).to_be_empty()
    player.post(f"{table}/insurance", take=True)
    guest.sees(1, insured="Insurance 15.00 +30.00", badge=["Blackjack: push", "Lost", "Lost"], net="+14.00")
    hands = ["10.00 0.00", "1.00 −1.00", "10.00 −10.00", "1.00 −1.00", "10.00 −10.00", "1.00 +6.00"]
    guest.sees(1, wager=[*hands, "15.00 +30.00"])
    expect(page.locator(".dealer .badge")).to_have_text("Blackjack")
    for part in page.locator(".betting-box, .insured, .seat .plate").all():
        expect(part).to_be_in_viewport(ratio=0.99)
    guest.check_access()

    player.post(f"{table}/bet", amount=10, boxes=3)
    expect(page.locator(".dealer .badge")).to_have_text("Peeked: no blackjack")
    guest.sees(1, badge=["Blackjack!", "", ""])
    for status, news in [("paused", "The table was paused."), ("open", "The table is open again.")]:
        player.patch(table, status=status)
        expect(page.locator(".news")).to_contain_text(news)
    page.clock.install()
    page.clock.fast_forward(597_000)
    expect(page.locator(".dock .countdown")).to_have_class("countdown ending")
