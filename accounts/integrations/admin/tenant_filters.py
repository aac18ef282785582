"""Admin filters that limit a page to one tenant (an app or the public), or show all of them."""

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.db.models.functions import Lower
from django.http import HttpRequest

from accounts.models import App

PUBLIC, EVERYONE = "public", "all"  # any other tenant is named by its app's id


def app_choices() -> list[tuple[str, str]]:
    return [(str(pk), name) for pk, name in App.objects.order_by(Lower("name")).values_list("pk", "name")]


def in_tenant(tenant: str, field: str = "app") -> Q:
    if tenant == EVERYONE:
        return Q()
    if tenant == PUBLIC:
        return Q(**{field: None})
    return Q(**{field: tenant}) if tenant in dict(app_choices()) else Q(pk__in=[])


class AppFilter(admin.SimpleListFilter):
    title = parameter_name = "app"
    extra_choices: tuple[tuple[str, str], ...] = ()  # listed before the apps

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        """List the choices. Without apps there are none, and Django hides the filter."""
        return [*self.extra_choices, *apps] if (apps := app_choices()) else []

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(in_tenant(self.value() or EVERYONE))


class AppOrPublicFilter(AppFilter):
    extra_choices = ((PUBLIC, "Public"),)
