"""Outside providers against a real one, and passkeys with Chromium's virtual authenticator."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.servers import ADMIN_PASSWORD, ROOT
from tests.support.totp import code_for

pytestmark = pytest.mark.slow


def by_name(server):
    """A passkey needs a host name."""
    return SimpleNamespace(url=server.url.replace("127.0.0.1", "localhost"))


@contextmanager
def provider_for(server):
    if not (shutil.which("node") and (ROOT / "node_modules" / "oidc-provider").exists()):
        assert not os.environ.get("CI"), "CI never skips this test"
        pytest.skip("needs Node, and `npm ci`")
    command = ["node", ROOT / "tests/support/oidc_provider.mjs", f"{server.url}/accounts/oidc/club/login/callback/"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield next(line.strip() for line in process.stdout if line.startswith("http"))
        finally:
            process.kill()


def at_admin(visit, site, password=ADMIN_PASSWORD):
    operator = visit(site, "/practice")
    operator.expected_errors.append("ERR_FAILED")  # the floor's poll, if it is sent while signing out
    operator.page.goto("/admin/")
    operator.page.get_by_label("Username").fill("admin")
    operator.page.get_by_label("Password").fill(password)
    operator.click("Log in")
    return operator


def through_club(visitor, account):
    visitor.page.route(re.compile("^https:"), lambda route: route.fulfill(content_type="text/css"))  # its pages' font
    visitor.follow("Continue with Club")
    visitor.click("Continue")
    visitor.page.get_by_placeholder("Enter any login").fill(account)
    visitor.page.get_by_placeholder("and password").fill("any")
    visitor.click("Sign-in", "Continue")


def become_guest(visit, site):
    guest = visit(site, "/bankroll")
    guest.click("Get a bankroll")
    guest.give_name()
    plays_as(guest, guest.name)
    return guest


def plays_as(visitor, name):
    expect(visitor.page.locator("#account")).to_have_text(name)


def add_device(visitor):
    devices = visitor.page.context.new_cdp_session(visitor.page)
    devices.send("WebAuthn.enable")
    able = dict.fromkeys(["hasResidentKey", "hasUserVerification", "isUserVerified"], True)
    devices.send(
        "WebAuthn.addVirtualAuthenticator", {"options": {"protocol": "ctap2", "transport": "internal", **able}}
    )


def test_signing_in_with_a_provider(site, visit):
    server = site.serve()
    here = by_name(server)
    with provider_for(here) as issuer:
        operator = at_admin(visit, here)
        operator.follow("Sign-in providers")
        operator.follow("Add sign-in provider")
        for label, text in {
            "Name": "Club",
            "Id": "club",
            "Issuer": issuer,
            "Client id": "blackjack",
            "Client secret": "a secret",
        }.items():
            operator.page.get_by_label(f"{label}:", exact=True).fill(text)
        operator.click("Save")
        expect(operator.page.get_by_text("was added successfully")).to_be_visible()

        guest = become_guest(visit, here)
        server.admin().post(f"/players/{guest.name}/adjustments", amount="7.00", reason="A mark")
        through_club(guest, "north")
        expect(guest.page.get_by_role("main")).to_contain_text("1007.00")
        expect(guest.page.get_by_role("main")).not_to_contain_text("Only this browser")
        guest.follow("Passkeys and providers")
        guest.follow("Providers")
        guest.click("Remove")
        expect(guest.page.get_by_role("main")).to_contain_text("no password set up")
        guest.check_access()

        second = become_guest(visit, here)
        through_club(second, "north")
        expect(second.page.get_by_role("main")).to_contain_text(f"the guest {second.name}")
        second.click("Switch player", "Continue")
        plays_as(second, guest.name)

        settings = operator.another_tab("/")
        settings.page.goto("/admin/accounts/policy/")
        settings.page.get_by_label("Open registration").uncheck()
        settings.click("Save")
        expect(settings.page.get_by_text("was changed successfully")).to_be_visible()
        newcomer = visit(here, "/bankroll")
        newcomer.click("Get a bankroll")
        through_club(newcomer, "admin")
        expect(newcomer.page.get_by_role("main")).to_contain_text("Registration is closed")
        operator.page.get_by_role("link", name="Club").last.click()
        operator.page.get_by_label("Admits newcomers").check()
        operator.click("Save")
        expect(operator.page.get_by_text("was changed successfully")).to_be_visible()
        newcomer.page.goto("/#/sign-in")
        newcomer.follow("Continue with Club")
        newcomer.click("Continue")
        plays_as(newcomer, re.compile("^player_"))
        assert "/admin/login/" in newcomer.page.request.get("/admin/").url
        stored = str(
            site.query("SELECT * FROM socialaccount_socialaccount") + site.query("SELECT * FROM account_emailaddress")
        )
        assert "example.org" not in stored
        assert "Surname" not in stored

        site.query(f"UPDATE accounts_player SET is_active = false WHERE username = '{guest.name}'")
        banned = visit(here, "/sign-in")
        banned.expected_errors += ["403", "502"]
        through_club(banned, "north")
        expect(banned.page.get_by_role("main")).to_contain_text("has disabled this player")
    banned.page.goto("/accounts/oidc/club/login/")
    banned.click("Continue")
    expect(banned.page.get_by_role("main")).to_contain_text("The provider did not answer")


def test_a_guests_passkey_takes_one_click_and_outlasts_a_restore(site, visit, tmp_path):
    server = site.serve()
    guest = become_guest(visit, by_name(server))
    guest.expected_errors += ["401", "ERR_CONNECTION"]
    add_device(guest)
    guest.click("Keep it with a passkey")
    guest.is_told("Your passkey is saved")
    backup = str(tmp_path / "backup")
    assert site.run("backup", backup).returncode == 0
    guest.follow("Passkeys and providers")
    guest.check_access()
    guest.follow("Remove")
    guest.click("Remove")
    expect(guest.page.get_by_role("main")).to_contain_text("You have no passkey")
    guest.page.context.clear_cookies()
    guest.page.goto("/#/sign-in")
    guest.click("Use a passkey")
    guest.is_alerted("That passkey was not accepted")

    server.kill()
    restored = site.run("restore", backup, "--force")
    assert restored.returncode == 0, restored.stderr
    guest.page.goto(f"{by_name(site.serve()).url}/#/sign-in")
    guest.click("Use a passkey")
    plays_as(guest, guest.name)


def test_an_operator_requires_a_second_factor_loses_it_and_gets_back_in(site, visit):
    here = by_name(site.serve())
    operator = at_admin(visit, here)
    operator.follow("Policy")
    operator.page.get_by_label("Staff need a second factor").check()
    operator.click("Save")
    expect(operator.page.get_by_role("main")).to_contain_text("Set one up")
    operator.follow("Activate")
    secret = operator.page.get_by_label("Authenticator secret").input_value()
    operator.check_access()
    operator.page.get_by_label("Authenticator code").fill(code_for(secret))
    operator.click("Activate")
    recovery = operator.page.locator("textarea").input_value().split()
    add_device(operator)
    operator.follow("Passkeys")
    operator.follow("Add a passkey")
    operator.click("Add")
    expect(operator.page.get_by_role("main")).to_contain_text("1 security key")
    operator.page.get_by_role("link", name="Admin", exact=True).click()
    operator.click("Log out")
    operator.follow("Log in again")
    operator.page.get_by_label("Username").fill("admin")
    operator.page.get_by_label("Password").fill(ADMIN_PASSWORD)
    operator.click("Log in", "Use a security key")
    expect(operator.page.get_by_role("heading", name="The floor")).to_be_visible()

    player = visit(here, "/sign-in")
    player.expected_errors.append("401")
    player.page.get_by_label("Your name").fill("admin")
    player.page.get_by_label("Password").fill(ADMIN_PASSWORD)
    player.page.keyboard.press("Enter")
    player.page.get_by_label("Code").fill(recovery[0])
    player.page.keyboard.press("Enter")
    plays_as(player, "admin")

    assert "No member of staff" in site.run("unlock", "nobody").stderr
    password = site.run("unlock", "Admin", "--new-password").stdout.split()[-1]
    expect(at_admin(visit, here, password).page.get_by_role("main")).to_contain_text("Set one up")
