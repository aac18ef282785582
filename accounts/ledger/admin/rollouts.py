"""The admin for seasons and bonuses: a form, a page that says what will happen, and then the progress."""

from typing import Any, ClassVar

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from accounts.ledger.services import bankrolls, bonuses, rollouts, seasons
from accounts.models import MAX_SEASON_NAME_LENGTH, App, Bonus, Policy, Rollout, Season
from blackjack_api.core.action_log import MAX_REASON_LENGTH
from blackjack_api.core.admin.actions import ActionAdmin
from blackjack_api.core.admin.parts import ParsedField, ReadOnlyAdmin, money_column, text_column, time_column
from blackjack_api.core.api import fields
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.money import format_money, parse_money
from blackjack_api.values.scalars import parse_text

REFRESH_SECONDS = 2
_STARTED_BY = text_column("actor", "started by")


class RolloutForm(forms.Form):
    app = forms.ModelChoiceField(App.objects.order_by(Lower("name")), required=False, empty_label="The public")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not App.objects.exists():
            self.fields["app"].widget = forms.HiddenInput()

    def consequences(self) -> dict[str, Any]:
        """Return the figures for the confirmation page, or raise a ServiceError if this cannot be done."""
        raise NotImplementedError

    def save(self, actor: Any) -> Rollout:
        raise NotImplementedError


class SeasonForm(RolloutForm):
    name = ParsedField(lambda text: parse_text(text, MAX_SEASON_NAME_LENGTH), help_text="Players see it.")
    bankroll = ParsedField(
        fields.money_or_zero("").parse,
        required=False,
        empty_value=None,
        help_text="What every bankroll becomes. Empty for the starting bankroll.",
    )

    def consequences(self) -> dict[str, Any]:
        app = self.cleaned_data["app"]
        bankroll = seasons.opening_bankroll(app, self.cleaned_data["bankroll"])
        return {
            "running": Season.running(app and app.pk),
            "bankroll": None if bankroll is None else format_money(bankroll),
            "starting_bankroll": format_money(Policy.in_app(app).starting_bankroll),
        }

    def save(self, actor: Any) -> Rollout:
        return seasons.start_season(**self.cleaned_data, actor=actor)


class BonusForm(RolloutForm):
    amount = ParsedField(parse_money, help_text="For each player.")
    reason = ParsedField(
        lambda text: parse_text(text, MAX_REASON_LENGTH),
        help_text="Players see it in their ledgers.",
        widget=forms.TextInput({"class": "vTextField"}),
    )

    def consequences(self) -> dict[str, Any]:
        app, amount = self.cleaned_data["app"], self.cleaned_data["amount"]
        bankrolls.require_allowed(app, "amount", amount)
        enabled = rollouts.players_of(app and app.pk).filter(is_active=True).count()
        return {"amount": format_money(amount), "enabled": enabled, "total": format_money(amount * enabled)}

    def save(self, actor: Any) -> Rollout:
        return bonuses.give_bonus(**self.cleaned_data, actor=actor)


class RolloutAdmin(ReadOnlyAdmin, ActionAdmin):
    start_form: ClassVar[type[RolloutForm]]
    start_label: ClassVar[str]
    list_filter = ("app",)
    lookups = ("app__id", "app__isnull")
    list_select_related = ("app", "actor")

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return admin.ModelAdmin.has_add_permission(self, request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_view_permission(request, obj) or self.has_add_permission(request)

    @admin.display(description="for")
    def tenant(self, rollout: Rollout) -> str:
        return str(rollout.app or "The public")

    @admin.display
    def progress(self, rollout: Rollout) -> str:
        if rollout.applied_at:
            return "Done"
        reached = f"{rollout.passed - len(rollout.waiting):,} of {rollout.players:,} players"
        return f"Stopped by a new season after {reached}" if rollout.stopped_at else f"Under way: {reached}"

    def _latest(self, app: App | None) -> str:
        """Name the tenant's latest season or bonus. A confirmation holds only while that is the one that it saw."""
        return str(self.model.objects.filter(app=app).order_by("pk").values_list("pk", flat=True).last() or 0)

    def _start(self, request: HttpRequest, form: RolloutForm) -> Rollout | None:
        app = form.cleaned_data["app"]
        with write_transaction():
            rollouts.lock_tenant(app and app.pk)
            return form.save(request.user) if request.POST["confirmed"] == self._latest(app) else None

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = self.start_form(request.POST if request.method == "POST" else None)
        context: dict[str, Any] = {"form": form}
        if form.is_valid() and "edit" not in request.POST:
            app, is_confirmed = form.cleaned_data["app"], "confirmed" in request.POST
            try:
                if is_confirmed and (started := self._start(request, form)):
                    return HttpResponseRedirect(self.object_url(started, "change"))
                context |= form.consequences() | rollouts.audience(app and app.pk)
                context |= {"latest": self._latest(app), "is_outdated": is_confirmed}
            except ServiceError as error:
                form.add_error(None, error.detail)
        return self.page(request, f"admin/accounts/{self.opts.model_name}/start.html", self.start_label, **context)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        context = {"title": str(self.opts.verbose_name).capitalize()}
        response = super().change_view(request, object_id, form_url, context)
        shown = getattr(response, "context_data", {}).get("original")
        if shown and not (shown.applied_at or shown.stopped_at):
            response["Refresh"] = str(REFRESH_SECONDS)
        return response

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return [*self.get_list_display(request), "waiting_players", _STARTED_BY]

    @admin.display(description="waiting for a round to end")
    def waiting_players(self, rollout: Rollout) -> int:
        return 0 if rollout.stopped_at else len(rollout.waiting)


@admin.register(Season)
class SeasonAdmin(RolloutAdmin):
    start_form, start_label = SeasonForm, "Start a season"
    list_display = (
        "name",
        "tenant",
        money_column("bankroll"),
        time_column("started_at", "started"),
        time_column("ended_at", "ended"),
        "progress",
    )


@admin.register(Bonus)
class BonusAdmin(RolloutAdmin):
    start_form, start_label = BonusForm, "Give everyone a bonus"
    list_display = ("reason", "tenant", money_column("amount"), time_column("started_at", "given"), "progress")
