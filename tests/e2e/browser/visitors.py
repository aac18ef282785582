"""Somebody at a browser, who finds things by what the page calls them."""

import secrets

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE = {"width": 390, "height": 844}
expect.set_options(timeout=20_000)


def new_name():
    return f"guest_{secrets.token_hex(3)}"


def lose_answers(route):
    route.fetch()
    route.abort()


class Visitor:
    def __init__(self, page):
        self.page, self.name = page, new_name()
        self.expected_errors = []  # Chromium itself logs each request that fails

    def complaints(self):
        return [error for error in self.page.errors if not any(each in error for each in self.expected_errors)]

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, *names):
        for name in names:
            self.button(name).click()

    def follow(self, link):
        self.page.get_by_role("link", name=link).click()

    def press(self, key, button):
        expect(self.button(button)).to_be_enabled()
        self.page.keyboard.press(key)

    def another_tab(self, path):
        tab = Visitor(self.page.context.new_page())
        tab.name = self.name
        tab.page.goto(f"/#{path}")
        return tab

    def give_name(self):
        self.page.get_by_label("Your name").fill(self.name)
        self.page.keyboard.press("Enter")

    def sit_down(self):
        self.click("Sit down")
        self.give_name()
        self.reads("Place your bet.")

    def become(self, player, path):
        """Sign in as a player of the API, and go to a page."""
        self.page.get_by_role("heading", level=1).wait_for()
        assert self.page.request.post("/api/v1/sessions", headers={"Authorization": f"Bearer {player.token}"}).ok
        self.name = player.name
        self.page.goto(f"/?signed-in#{path}")
        return self

    def bet(self, amount):
        self.page.get_by_label("Amount to bet").fill(str(amount))
        self.click("Bet")

    def reads(self, message):
        expect(self.page.get_by_role("status")).to_contain_text(message)

    def is_alerted(self, message):
        expect(self.page.get_by_role("alert").filter(has_text=message)).to_be_visible()

    def is_told(self, message):
        expect(self.page.locator(".toasts")).to_contain_text(message)

    def seat(self, number):
        return self.page.locator(f'[data-seat="{number}"]')

    def sees(self, number, /, **parts):
        for part, text in parts.items():
            expect(self.seat(number).locator(f".{part}")).to_have_text(text)

    def cards(self, number):
        return self.seat(number).get_by_role("img").evaluate_all("cards => cards.map(card => card.dataset.card)")

    def has_moves(self, *names):
        expect(self.page.locator(".moves button:enabled:visible span")).to_have_text(list(names))

    def check_access(self):
        """axe finds nothing serious, and nothing sticks out at the side."""
        found = Axe().run(self.page).response["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(each["id"], [node["html"] for node in each["nodes"]]) for each in serious] == []
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
