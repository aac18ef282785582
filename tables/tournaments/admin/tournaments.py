"""Tournaments in the admin. One can be opened, watched, started and cancelled, but never edited or deleted."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import format_html

from blackjack_api.core.admin.actions import Action, ActionAdmin
from blackjack_api.core.admin.parts import PeriodFilter, ReadOnlyAdmin, money_column, text_column, time_column
from tables.lobby.admin.kinds import TenantFilter
from tables.models import Tournament
from tables.play.admin.slugs import restore_slug
from tables.play.admin.table_search import MAX_MATCHES
from tables.tournaments.admin import watch
from tables.tournaments.admin.actions import CANCEL, START
from tables.tournaments.admin.form import TournamentForm
from tables.tournaments.admin.search import matching

_TEMPLATES = "admin/tables/tournament"


@admin.display(description="tournament")
def linked_name(tournament: Tournament) -> str:
    address = reverse("admin:tables_tournament_change", args=[tournament.pk])
    return format_html('<a href="{0}"><bdi class="name" title="{1}">{1}</bdi></a>', address, tournament.name)


def kind(tournament: Tournament) -> str:
    return ", ".join(filter(None, (tournament.format, tournament.invite and "private", tournament.repeat)))


@admin.display(description="for")
def tenant(tournament: Tournament) -> str:
    return str(tournament.app or "The public")


@admin.register(Tournament)
class TournamentAdmin(ReadOnlyAdmin, ActionAdmin):
    list_display = (
        *(linked_name, kind, tenant, text_column("host"), watch.status, watch.stage, "entrants"),
        *(money_column("entry_fee"), money_column("pool"), time_column("created_at", "opened")),
        *(time_column("starts_at", "due to start"), time_column("ended_at", "ended")),
    )
    list_display_links = None
    list_select_related = ("app", "host")
    ordering = ("-created_at", "-id")
    time_field = "created_at"
    lookups = (TenantFilter.parameter_name, "entries__player", "series")
    list_filter = (TenantFilter, "status", "format", PeriodFilter)
    search_fields = ("name",)  # this shows the box; `get_search_results` does the search
    search_help_text = "Part of a name or an id, a link, or a whole name of its host."
    actions = None
    object_actions = (START, CANCEL)

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return admin.ModelAdmin.has_add_permission(self, request)

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Any:
        return super().get_object(request, restore_slug(object_id), from_field)

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Tournament], search_term: str) -> Any:
        return queryset.filter(matching(term)) if (term := search_term.strip()) else queryset, False

    def ids_named(self, term: str) -> list[str]:
        """Return the ids of the tournaments with this name, for the search of the log."""
        return list(Tournament.objects.filter(name__iexact=term).values_list("pk", flat=True)[:MAX_MATCHES])

    def buttons(self, request: HttpRequest, subject: Any) -> list[tuple[Action, str]]:
        """Offer nothing to staff who play in a running tournament, since the service would not let them cancel it."""
        is_playing = subject.status == "running" and subject.entries.filter(player=request.user).exists()
        return [] if is_playing else super().buttons(request, subject)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Tournaments"})

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        actor: Any = request.user
        listed = QueryDict(request.GET.get("_changelist_filters", ""))
        form = TournamentForm(request.POST if request.method == "POST" else None, initial={"app": listed.get("app")})
        if not (form.is_valid() and (tournament := form.save(actor))):
            return self.page(request, f"{_TEMPLATES}/add.html", "Open a tournament", form=form)
        if self.has_view_permission(request):
            self.message_user(request, "The tournament is open.", messages.SUCCESS)
            return HttpResponseRedirect(self.object_url(tournament, "change"))
        self.message_user(request, f"The tournament is open: {watch.players_link(request, tournament)}")
        return HttpResponseRedirect(request.path)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method == "POST":
            raise PermissionDenied
        tournament = self.find(request, object_id)
        context = watch.watch_context(request, tournament) | {"buttons": self.buttons(request, tournament)}
        if "part" in request.GET:
            return render(request, f"{_TEMPLATES}/watch_parts.html", context)
        link = watch.players_link(request, tournament)
        return self.page(request, f"{_TEMPLATES}/watch.html", tournament.name, link=link, **context)
