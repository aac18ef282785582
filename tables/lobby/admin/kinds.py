"""The table list's filters, which find the tables of one kind or one app without reading the rest."""

from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from accounts.integrations.admin.tenant_filters import EVERYONE, PUBLIC, AppFilter, in_tenant
from accounts.models import App, Player
from blackjack_api.core.admin.parts import ChoiceFilter
from tables.models import Table
from tables.models.policies import IN_LOBBY, KINDS, LEDGER_CHIPS

PLAYERS_KINDS = ("private", "own", "practice")
_CHOICES = KINDS | {"in use": Q(wake_at__isnull=False) & LEDGER_CHIPS}
_ON_THE_FLOOR = IN_LOBBY & (Q(original=None, deleted=False) | ~Q(status="closed"))
RELATIONS = ("owner__id", "original")  # the lookups in other pages' links to this list


def _is_linked_to(request: HttpRequest) -> bool:
    return any(f"{relation}__exact" in request.GET for relation in RELATIONS)


def listed_tenant(request: HttpRequest) -> str:
    """Return the tenant to list. By default that is the public, but a search or a link covers all tenants."""
    is_specific = request.GET.get("q") or _is_linked_to(request)
    return request.GET.get(AppFilter.parameter_name) or (EVERYONE if is_specific else PUBLIC)


def _named_by(term: str) -> Q:
    """Match a whole table id or an owner's whole username, both of which have an index."""
    owner = Player.objects.named(term).first()
    return Q(pk=term.strip().lower()) | (Q(owner=owner) if owner else Q())


def _known_to_an_app_as(term: str) -> Q:
    """Match a whole external id. The other conditions let the database use the index of each app's external ids."""
    return Q(app__in=App.objects.values("pk"), external_id=term.strip(), external_id__isnull=False, deleted=False)


class TenantFilter(AppFilter, ChoiceFilter):
    unchosen = "Public"
    besides = ((EVERYONE, "All"),)

    def queryset(self, request: HttpRequest, queryset: QuerySet[Table]) -> QuerySet[Table]:
        return queryset.filter(in_tenant(listed_tenant(request)))


class KindFilter(ChoiceFilter):
    """Filters by kind. Players' tables are many, so they show only for their kind, their id or their owner."""

    title = parameter_name = "kind"
    unchosen = "Floor"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, name.capitalize()) for name in _CHOICES]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Table]) -> QuerySet[Table]:
        if chosen := _CHOICES.get(self.value() or ""):
            return queryset.filter(chosen)
        if _is_linked_to(request):
            return queryset
        if not (term := request.GET.get("q")):
            return queryset.filter(_ON_THE_FLOOR)
        on_this_floor = _ON_THE_FLOOR & in_tenant(request.GET.get(TenantFilter.parameter_name) or PUBLIC)
        # A union, because with an OR SQLite would read every table.
        matches = (on_this_floor, _named_by(term), _known_to_an_app_as(term))
        floor, *others = (Table.objects.filter(each).values("pk") for each in matches)
        return queryset.filter(pk__in=floor.union(*others))
