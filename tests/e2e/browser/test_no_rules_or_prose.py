"""The browser knows no game of its own, and shows none of the server's sentences."""

import sys

from playwright.sync_api import expect

from tests.support.docs import code_blocks

REWORD = """
from blackjack_api.values.reasons import MESSAGES, param_names

for messages in MESSAGES.values():
    for reason, message in messages.items():
        prefix = "{field}: " if message.startswith("{field}: ") else ""
        figures = ["{" + name + "}" for name in param_names(reason) if name != "field"]
        messages[reason] = prefix + " ".join(["Reworded", *figures])
"""


def serve_after(site, code):
    program = site.folder / "changed_server.py"
    program.write_text(f"{code}\nfrom blackjack_api.cli import main\nmain()\n")
    return site.serve(command=(sys.executable, program, "serve"))


def test_the_manuals_tiny_variant_is_played_from_practice(site, visit):
    (variant,) = code_blocks("docs/architecture.md", "python")
    host = visit(serve_after(site, variant), "/practice")
    page = host.page

    def stack_the_deck(route):
        route.continue_(post_data=route.request.post_data_json | {"script": ["8S", "KD", "2C"]})

    page.route("**/api/v1/tables", stack_the_deck)
    options = page.locator(".option:visible")
    expect(options).to_have_count(6)
    page.get_by_label("Double Exposure").check()
    expect(options).to_have_text(["Up to three boxes each", "Side bets", "A burnt card after each shuffle"])
    page.get_by_label("Highcard").check()
    expect(options).to_have_count(0)
    host.click("Start the game")
    host.give_name()

    host.bet(10)
    host.reads("Player 2, place your bet.")
    host.bet(20)
    host.reads("Player 1, your turn.")
    host.has_moves("Flip")
    host.click("Rules")
    expect(page.get_by_role("dialog")).to_contain_text("HighcardFlip: Turn your card.")
    host.click("Close", "Flip")
    host.reads("Player 2, your turn.")
    host.press("f", "Flip")
    host.sees(1, badge="Winner!", stake="1010.00", last="Flip")
    host.sees(2, badge="Lost", stake="980.00")


def test_a_server_with_reworded_messages_shows_the_same_words(site, visit):
    server = serve_after(site, REWORD)
    player = server.register()
    assert player.refused("limit_reached", "/me/refill")["detail"].startswith("Reworded")
    guest = visit(server).become(player, "/tables/@me")
    guest.expected_errors = ["400", "409"]
    alert = guest.page.locator(".dock .error")

    guest.bet(501)
    expect(alert).to_have_text("The largest bet at this table is 500.00.")
    server.admin().post(f"/players/{player.name}/adjustments", amount=-980, reason="A test")
    guest.bet(25)
    expect(alert).to_have_text("That takes 25.00 and your bankroll is 20.00, which is 5.00 short. See your bankroll")
    expect(guest.button("Same bet")).to_be_disabled()

    player.ok("PUT", "/me/limits", {"max_bet": "0.50"})
    assert player.get("/tables/@me")["you"]["max_bet"] == "0.00"
    guest.page.reload()
    expect(guest.page.get_by_label("Amount to bet")).to_have_value("1.00")
    guest.click("Max bet", "Bet")
    expect(alert).to_have_text("Your bet limit is 0.50, and raising it takes 24 hours. See your limits")
    guest.follow("See your limits")
    expect(guest.page.get_by_role("group", name="Bet limit")).to_contain_text("0.50")
