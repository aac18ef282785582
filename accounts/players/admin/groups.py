"""The admin for groups. Only superusers may edit one, since that lets a user grant themselves anything."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin
from django.contrib.auth.models import Group
from django.http import HttpRequest

from blackjack_api.core.admin.parts import MergingForm

admin.site.unregister(Group)


def is_superuser(request: HttpRequest) -> bool:
    return bool(getattr(request.user, "is_superuser", False))


@admin.register(Group)
class GuardedGroupAdmin(GroupAdmin):
    form = MergingForm

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return is_superuser(request)

    has_add_permission = has_delete_permission = has_change_permission
