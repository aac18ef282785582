import io
import json
import zipfile
from urllib.parse import parse_qs, urlsplit

import pytest
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.test import Client

from accounts.models import Player, Provider
from accounts.players.services.registration import register_named
from tests.support.forms import submit
from tests.support.operators import employ, player_page

ADD = "/admin/accounts/provider/add/"
CLUB = {"name": "Club", "provider": "openid_connect", "provider_id": "club", "client_id": "id", "secret": "hush-hush"}


@pytest.mark.parametrize(
    ("kind", "host", "scope"),
    [("discord", "discord.com", {"identify"}), ("google", "accounts.google.com", {"openid", "profile"})],
)
def test_discord_and_google_are_listed_and_asked_for_no_mail_address(operator, visitor, kind, host, scope):
    assert visitor.get("/service")["sign_in"] == []
    assert Client().post(f"/accounts/{kind}/login/").status_code == 404
    submit(operator, ADD, name="Theirs", provider=kind, client_id="id", secret="hush-hush")
    url = f"http://testserver/accounts/{kind}/login/"
    assert visitor.get("/service")["sign_in"] == [{"id": kind, "name": "Theirs", "url": url}]
    there = urlsplit(Client().post(url)["Location"])
    assert (there.hostname, set(parse_qs(there.query)["scope"][0].split())) == (host, scope)
    assert "This is in use" in submit(operator, ADD, name="Again", provider=kind, client_id="other").text


def test_the_form_keeps_the_secret_and_names_what_is_wrong(operator, other):
    assert "OpenID Connect needs this" in submit(operator, ADD, **CLUB).text
    assert "Give an https address" in submit(operator, ADD, **CLUB, issuer="http://id.example.org").text
    submit(operator, ADD, **CLUB, issuer=" https://id.example.org/ ")
    page = f"/admin/accounts/provider/{Provider.objects.get().pk}/change/"
    assert "hush-hush" not in operator.get(page).text
    submit(operator, page, name="The club", provider_id="another")
    club = Provider.objects.get()
    assert (club.name, club.public_id, club.secret) == ("The club", "club", "hush-hush")
    assert club.settings["server_url"] == "https://id.example.org"
    assert employ(other, group="Auditor").get(page).status_code == 403


def test_deleting_a_provider_takes_its_identities(operator, player):
    club = Provider.objects.create(**CLUB)
    SocialAccount.objects.create(user=Player.objects.get(username=player.name), provider="club", uid="1")
    page = f"/admin/accounts/provider/{club.pk}/delete/"
    assert "never sign in again: 1" in operator.get(page).text
    submit(operator, page)
    assert not SocialAccount.objects.exists()


@pytest.mark.parametrize(
    ("name", "username", "shown"),
    [
        ("José", "jose", "José"),
        ("Mary Ann", "mary_ann", "Mary Ann"),
        ("first", "first_", "first"),
        ("小明", "player_", "小明"),
        ("admin", "player_", "player_"),
        ("Boss", "player_", "player_"),
        ("", "player_", "player_"),
    ],
)
def test_any_name_makes_a_new_player_who_is_not_taken_for_staff(staff, player, name, username, shown):
    new = register_named(name)
    assert new.username.startswith(username)
    assert new.shown_name.startswith(shown)
    assert not new.is_staff


def test_the_export_the_admin_and_deletion_cover_identities_and_factors(operator, player, other):
    for caller in (player, other):
        row = Player.objects.get(username=caller.name)
        SocialAccount.objects.create(user=row, provider="club", uid=caller.name, extra_data={"name": "North"})
        Authenticator.objects.create(user=row, type="totp", data={"secret": "hush-hush"})
    archive = zipfile.ZipFile(io.BytesIO(player.send("GET", "/me/export").getvalue()))
    account = json.loads(text := archive.read("account.json"))
    assert [(each["provider"], each["id"], each["name"]) for each in account["outside_identities"]] == [
        ("club", player.name, "North")
    ]
    assert len(account["passkeys_and_second_factors"]) == 1
    assert b"hush-hush" not in text
    player.ok("DELETE", "/me", {"confirm": player.name})
    assert SocialAccount.objects.count() == Authenticator.objects.count() == 1
    submit(operator, player_page(other, "remove-ways-in"), reason="Stolen phone")
    assert SocialAccount.objects.count() == Authenticator.objects.count() == 0


def test_a_token_or_an_apps_link_cannot_add_a_way_in(player, app):
    Provider.objects.create(name="Discord", provider="discord", client_id="id")
    player.ok("PUT", "/me/password", {"password": "a long password"})
    app.ok("PUT", "/app/players/7", {})
    for token, status in ((player.token, 302), (app.post("/app/players/7/tokens")["token"], 403)):
        browser = Client()
        assert (
            browser.post(
                "/api/v1/sessions", content_type="application/json", headers={"Authorization": f"Bearer {token}"}
            ).status_code
            == 201
        )
        for page in ("/accounts/passkeys/add/", "/accounts/discord/login/?process=connect"):
            answer = browser.post(page)
            assert answer.status_code == status
            assert status == 403 or answer["Location"].startswith("/accounts/confirm/")
