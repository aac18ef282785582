"""The admin for groups. Only superusers may edit one, since that lets a user grant themselves anything."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.models import Player
from blackjack_api.core.action_log import log_action
from blackjack_api.core.admin.parts import MergingForm
from blackjack_api.core.change_descriptions import given_and_taken
from blackjack_api.core.db.transactions import write_transaction

admin.site.unregister(Group)


def is_superuser(request: HttpRequest) -> bool:
    return bool(getattr(request.user, "is_superuser", False))


@admin.register(Group)
class GuardedGroupAdmin(GroupAdmin):
    form = MergingForm

    def construct_change_message(self, request: HttpRequest, form: Any, formsets: Any, add: bool = False) -> Any:
        return form.change_message(added=add)

    def delete_model(self, request: HttpRequest, obj: Group) -> None:
        """Log what each member loses. Django's own entry says only that the group is gone."""
        actor: Any = request.user
        rights = given_and_taken("permissions", list(obj.permissions.values_list("name", flat=True)), ())
        what = "; ".join([f"Changed groups taken: {obj}, by deleting the group", *rights])
        with write_transaction():
            for member in Player.objects.filter(groups=obj):
                log_action(actor.pk, Player, member.pk, what, name=member.username)
            obj.delete()

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Group]) -> None:
        for group in queryset:
            self.delete_model(request, group)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return is_superuser(request)

    has_add_permission = has_delete_permission = has_change_permission
