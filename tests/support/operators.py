"""Staff with limited rights, signed in to the admin."""

from django.contrib.auth.models import Group, Permission
from django.test import Client

from accounts.models import Player
from tables.players.admin.groups import create_groups
from tests.support.forms import submit


def employ(caller, *, group=None, permissions=()):
    """Make this player staff, and return their browser."""
    Player.objects.filter(username=caller.name).update(is_staff=True)
    member = Player.objects.get(username=caller.name)
    if group:
        create_groups()
        member.groups.add(Group.objects.get(name=group))
    member.user_permissions.set(Permission.objects.filter(codename__in=permissions))
    browser = Client()
    browser.force_login(member)
    return browser


def player_page(caller, page="change"):
    return f"/admin/accounts/player/{Player.objects.get(username=caller.name).pk}/{page}/"


def adjust(browser, caller, amount, reason="Goodwill"):
    return submit(browser, player_page(caller, "adjust"), amount=amount, reason=reason)
