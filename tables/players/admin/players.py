"""The admin pages for players. They are registered here because `accounts` cannot import `tables`."""

import unicodedata
from dataclasses import replace
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import F, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import URLPattern, path
from django.utils import timezone

from accounts.integrations.admin.tenant_filters import AppOrPublicFilter
from accounts.ledger.admin.records import shown_reason
from accounts.ledger.services.bankrolls import may_adjust
from accounts.ledger.services.transactions import bankroll_change, sampled_balances
from accounts.models import Erasure, Player
from accounts.players.admin import actions
from accounts.players.admin.bans import ban_of
from accounts.players.admin.groups import is_superuser
from accounts.players.services.reserved_names import former_names
from accounts.players.services.ways_in import describe_ways_in
from blackjack_api.core.admin.actions import Action, ActionAdmin
from blackjack_api.core.admin.graphs import step_chart
from blackjack_api.core.admin.parts import MergingForm, money_column, text_column, time_column
from blackjack_api.core.admin.site import shown_once
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.ids import solo_id
from blackjack_api.values.money import format_money, format_optional
from tables.models import Seat, Table
from tables.models.policies import AT_LEDGER_TABLE, OWNER_ONLY
from tables.players.admin.display_names import RENAME, display_name_column
from tables.players.admin.disputes import CREDIT_FOR_ROUND
from tables.players.admin.moderation import MODERATION_ACTIONS, NameFilter, latest_notes
from tables.players.admin.player_tracking import latest_entries, latest_visits, own_limits, results
from tables.players.services.removal import remove_everywhere
from tables.stats.admin.flows import flows_page

RECENT_ROWS = 10
RIGHTS = ("is_staff", "is_superuser", "groups", "user_permissions")


def _ledger(player: Player) -> dict[str, Any]:
    balances = sampled_balances(player.pk)
    lines = player.transfers.select_related("actor").order_by("-at", "-pk")[:RECENT_ROWS]
    return {
        "chart": step_chart("Bankroll, without chips in play", balances, timezone.now()) if balances else "",
        "ledger": [
            (line, format_money(bankroll_change(line)), format_optional(line.balance), shown_reason(line))
            for line in lines
        ],
    }


def _play(player: Player) -> dict[str, Any]:
    # Not practice=False: SQLite would read that as NOT practice, which cannot use the index.
    hands = player.hands.filter(practice__in=[False]).order_by("-dealt_at", "-pk")[:RECENT_ROWS]
    shown = [(hand, format_money(hand.bet), format_optional(hand.net)) for hand in hands]
    return {"hands": shown, "results": results(player), "visits": latest_visits(player, RECENT_ROWS)}


def _cannot_have_rights(player: Player) -> bool:
    return bool(player.app_id or actions.why_deleted(player))


def _with_unseating(action: Action) -> Action:
    """Make the action that disables a player also remove them from their tables."""

    def perform(actor: Player, player: Player, values: dict[str, Any]) -> None:
        action.perform(actor, player, values)
        remove_everywhere(player, actor=actor.pk, reason=values["reason"])

    return replace(action, perform=perform) if action.name == "disable" else action


@admin.register(Player)
class PlayerAdmin(ActionAdmin):
    form = MergingForm
    list_display = (
        *("username", display_name_column, text_column("app"), "external_id"),
        *(money_column("balance", "bankroll", sortable=True), money_column("in_play", "chips in play")),
        *("is_active", "is_staff", "is_bot", time_column("joined_at", "joined", sortable=True)),
    )
    list_select_related = ("app",)
    lookups = (AppOrPublicFilter.parameter_name, NameFilter.parameter_name)
    list_filter = (AppOrPublicFilter, "is_active", "is_staff", "is_bot", NameFilter)
    search_fields = ("username", "display_name")
    search_help_text = "Part of a username or a display name, or a whole external id."
    ordering = ("-id",)
    fieldsets = (("Rights", {"fields": RIGHTS, "classes": ["collapse"]}),)
    filter_horizontal = ("groups", "user_permissions")
    object_actions = (*map(_with_unseating, actions.PLAYER_ACTIONS), RENAME, *MODERATION_ACTIONS, CREDIT_FOR_ROUND)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.flows_view)
        return [path("flows/", view, name=self.url_name("flows")), *super().get_urls()]

    def flows_view(self, request: HttpRequest) -> HttpResponse:
        if not request.user.has_perms(["accounts.view_player", "tables.view_hand"]):
            raise PermissionDenied
        return self.page(request, "admin/accounts/player/flows.html", "Chips between players", **flows_page(request))

    def get_queryset(self, request: HttpRequest) -> QuerySet[Player]:
        seats = Seat.objects.filter(AT_LEDGER_TABLE, player=OuterRef("pk")).values("player")
        chips = Subquery(seats.annotate(chips=Sum(F("stake") + F("bet"))).values("chips"))
        return Player.objects.annotate(balance=F("bankroll__balance"), in_play=Coalesce(chips, 0))

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Player], search_term: str) -> Any:
        # Display names are stored in Unicode's NFC form.
        named, _ = super().get_search_results(request, queryset, unicodedata.normalize("NFC", search_term))
        named |= queryset.filter(pk__in=former_names(search_term).values("player"))
        return named | queryset.filter(external_id=term) if (term := search_term.strip()) else named, False

    def get_fieldsets(self, request: HttpRequest, obj: Player | None = None) -> Any:
        return () if obj and _cannot_have_rights(obj) else super().get_fieldsets(request, obj)

    def get_readonly_fields(self, request: HttpRequest, obj: Player | None = None) -> Any:
        # Nobody can lock themselves out, so there is always a superuser left.
        return ("is_staff", "is_superuser") if obj == request.user else ()

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "user_permissions":
            kwargs["queryset"] = db_field.related_model.objects.select_related("content_type")
        return super().formfield_for_manytomany(db_field, request, **kwargs)

    def has_change_permission(self, request: HttpRequest, obj: Player | None = None) -> bool:
        """Allow only superusers, since the form edits only rights. The actions need just `accounts.change_player`."""
        return is_superuser(request) and not (obj and _cannot_have_rights(obj))

    def has_delete_permission(self, request: HttpRequest, obj: Player | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Player, form: Any, change: bool) -> None:
        obj.save(update_fields=["is_staff", "is_superuser"])

    def buttons(self, request: HttpRequest, subject: Any) -> list[tuple[Action, str]]:
        actor: Any = request.user

        def is_allowed(action: Action) -> bool:
            check = actions.may_manage if action.permission in actions.MANAGING else may_adjust
            return action is not CREDIT_FOR_ROUND and check(actor, subject)  # a round's story offers that one

        return [(action, url) for action, url in super().buttons(request, subject) if is_allowed(action)]

    def action_view(self, request: HttpRequest, object_id: str, action: Action) -> HttpResponse:
        if action.permission in actions.MANAGING:
            actions.require_may_manage(request.user, self.find(request, object_id))
        return super().action_view(request, object_id, action)

    def response_action_done(self, request: HttpRequest, subject: Any, action: Action, result: Any) -> HttpResponse:
        if action is not actions.SIGN_IN_LINK:
            return super().response_action_done(request, subject, action, result)
        # The link is in the response itself, since a redirect would have to store it somewhere.
        context = {"link": request.build_absolute_uri(f"/#/link/{result}"), "back": self.object_url(subject, "change")}
        page = self.page(request, "admin/accounts/player/link.html", f"A sign-in link for {subject}", **context)
        return shown_once(page, context["back"])

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        player = context["original"]
        context |= {
            "title": player.username,
            "subtitle": None,
            "show_save_and_add_another": False,
            "bankroll": format_optional(player.balance),
            "in_play": format_money(player.in_play),
            "tokens": player.tokens.count(),
            "buttons": self.buttons(request, player),
            "is_being_erased": player.deleted_at and Erasure.objects.filter(player=player).exists(),
            "ban": ban_of(player),
            "notes": latest_notes(player),
            "former_names": list(player.former_names.order_by("pk").values_list("username", flat=True)),
            **own_limits(player),
            **describe_ways_in(player),
        }
        if request.user.has_perm("accounts.view_transfer"):
            context |= _ledger(player)
        if request.user.has_perm("tables.view_table"):
            context["own_table"] = Table.objects.filter(OWNER_ONLY, pk=solo_id(player.pk)).only("pk").first()
        if request.user.has_perm("tables.view_hand"):
            context |= _play(player)
        if request.user.has_perm("tables.view_tournament"):
            context["entries"] = latest_entries(player, RECENT_ROWS)
        return super().render_change_form(request, context, *args, **kwargs)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form_type = actions.NewPlayerOrStaffForm if is_superuser(request) else actions.NewPlayerForm
        form = form_type(request.POST if request.method == "POST" else None)
        if form.is_valid():
            try:
                player = form.save(request.user)
            except ServiceError as error:
                form.add_error(None, error.detail)
            else:
                self.message_user(request, f"Added {player}.", messages.SUCCESS)
                may_view = self.has_view_permission(request)
                return HttpResponseRedirect(self.object_url(player, "change") if may_view else request.path)
        return self.page(request, "admin/accounts/player/add.html", "Add a player", form=form)
