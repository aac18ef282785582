"""The table list's filters, which find the tables of one kind or one app without reading the rest."""

from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from accounts.integrations.admin.tenant_filters import EVERYONE, PUBLIC, AppFilter, in_tenant
from blackjack_api.core.admin.parts import ChoiceFilter
from tables.models import Table
from tables.models.policies import IN_LOBBY, KINDS, PRACTICE

PLAYERS_KINDS = ("private", "own", "practice", "tournament", "pool")
_CHOICES = KINDS | {"in use": Q(wake_at__isnull=False) & ~PRACTICE}
_ON_THE_FLOOR = IN_LOBBY & (Q(original=None, deleted=False) | ~Q(status="closed"))
RELATIONS = ("owner__id", "original", "tournament__id")  # the lookups in other pages' links to this list


def _is_linked_to(request: HttpRequest) -> bool:
    return any(f"{relation}__exact" in request.GET for relation in RELATIONS)


def listed_tenant(request: HttpRequest) -> str:
    """Return the tenant to list. By default that is the public, but a search or a link covers all tenants."""
    is_specific = request.GET.get("q") or _is_linked_to(request)
    return request.GET.get(AppFilter.parameter_name) or (EVERYONE if is_specific else PUBLIC)


class TenantFilter(AppFilter, ChoiceFilter):
    unchosen = "Public"
    extra_choices = ((EVERYONE, "All"),)

    def queryset(self, request: HttpRequest, queryset: QuerySet[Table]) -> QuerySet[Table]:
        return queryset.filter(in_tenant(listed_tenant(request)))


class KindFilter(ChoiceFilter):
    """Filters by kind. Players' tables are many, so they show only for their kind, a search or a link."""

    title = parameter_name = "kind"
    unchosen = "Floor"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, name.capitalize()) for name in _CHOICES]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Table]) -> QuerySet[Table]:
        if chosen := _CHOICES.get(self.value() or ""):
            return queryset.filter(chosen)
        is_specific = request.GET.get("q", "").strip() or _is_linked_to(request)
        return queryset if is_specific else queryset.filter(_ON_THE_FLOOR)
