"""Every way to a new password has the same rules, and no old password is locked out."""

import pytest
from django.contrib.auth.hashers import make_password
from django.core.management import CommandError, call_command

from accounts.models import Player
from tests.support.servers import ADMIN_PASSWORD

NAME, GOOD = "marguerite", "a good password"
WEAK = {"x7": "too short", "password1": "too common", "73920184655": "entirely numeric", "Marguerite1": "too similar"}
PLAYERS = "/admin/accounts/player/"

each_weak_password = pytest.mark.parametrize(("weak", "reason"), WEAK.items())


@each_weak_password
def test_the_api(visitor, weak, reason):
    refusals = [visitor.refused("invalid", "/players", {"username": NAME, "password": weak})]
    player = visitor.register(NAME)
    refusals.append(player.refused("invalid", "/me/password", {"password": weak}, "PUT"))
    player.ok("PUT", "/me/password", {"password": GOOD})
    refusals.append(player.refused("invalid", "/me/password", {"password": weak, "current_password": GOOD}, "PUT"))
    assert [reason in each["errors"]["password"][0] for each in refusals] == [True] * 3
    assert Player.objects.get().check_password(GOOD)


@each_weak_password
def test_the_admin(operator, visitor, weak, reason):
    assert reason in operator.post(f"{PLAYERS}add/", {"username": NAME, "password": weak}).text
    visitor.register(NAME, password=GOOD)
    player = Player.objects.get(username=NAME)
    form = {"password": weak, "again": weak, "reason": "Forgotten"}
    assert reason in operator.post(f"{PLAYERS}{player.pk}/password/", form).text
    Player.objects.update(is_staff=True)
    operator.force_login(player)
    form = {"old_password": GOOD, "new_password1": weak, "new_password2": weak}
    assert reason in str(operator.post("/admin/password_change/", form).context["form"].errors)
    assert Player.objects.get(username=NAME).check_password(GOOD)


@each_weak_password
def test_the_management_commands(db, weak, reason, monkeypatch, capsys):
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", weak)
    with pytest.raises(CommandError, match=reason):
        call_command("createsuperuser", username=NAME, interactive=False)
    Player.objects.create_superuser(NAME, GOOD)
    monkeypatch.setattr("getpass.getpass", lambda prompt: weak)
    with pytest.raises(CommandError):
        call_command("changepassword", NAME)
    assert reason in capsys.readouterr().err
    assert Player.objects.get().check_password(GOOD)


def test_the_first_start_refuses_a_weak_password_and_takes_a_good_one_next_time(empty_site):
    refused = empty_site.run("serve", "--port", "0", BLACKJACK_ADMIN_PASSWORD="1")
    assert (refused.returncode, "Traceback" in refused.stderr) == (1, False)
    assert "Choose another BLACKJACK_ADMIN_PASSWORD. This password is too short." in refused.stderr
    assert empty_site.serve().visitor.post("/tokens", username="admin", password=ADMIN_PASSWORD)["token"]


def test_a_weak_password_that_is_stored_signs_in_and_can_be_changed(player, visitor):
    Player.objects.update(password=make_password("1"))
    credentials = {"username": "first", "password": "1"}
    assert "is taken" in visitor.refused("invalid", "/players", credentials)["detail"]
    assert visitor.post("/tokens", **credentials)["token"]
    player.ok("PUT", "/me/password", {"password": GOOD, "current_password": "1"})
