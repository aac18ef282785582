"""Admin actions on a single object. Each asks for confirmation and a reason, calls a service, and is logged."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.admin.utils import unquote
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.http import urlencode

from blackjack_api.core.action_log import MAX_REASON_LENGTH
from blackjack_api.core.admin.parts import GuardedAdmin, ParsedField
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.scalars import parse_text

IN_ADDRESS = forms.HiddenInput({"data-in-address": True})  # also kept in the URL, to survive Back and Reload


def message_field(label: str, help_text: str) -> ParsedField:
    """Make the field for what players are told. It is apart from the reason, which only staff see."""
    widget = forms.TextInput({"size": 60, "dir": "auto"})
    return ParsedField(
        lambda text: parse_text(text, MAX_REASON_LENGTH),
        label=label,
        help_text=help_text,
        required=False,
        widget=widget,
    )


class ReasonForm(forms.Form):
    reason = ParsedField(
        lambda text: parse_text(text, MAX_REASON_LENGTH),
        help_text="It is logged with your name.",
        widget=forms.TextInput({"size": 60, "autofocus": True}),
    )

    def __init__(self, subject: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.subject = subject
        self.situation = ""  # a note on the subject's present state, for the confirmation page
        self.afterword = ""  # any consequence for this subject beyond the action's usual one
        self.particulars: list[str] = []  # a list of who or what is affected, and how


@dataclass(frozen=True)
class Action:
    name: str  # the last part of its URL
    label: str
    consequence: str
    permission: str
    # Given the actor, the object and the form's values. It calls a service, logs that, and may raise a ServiceError.
    perform: Callable[[Any, Any, dict[str, Any]], object]
    form: type[ReasonForm] = ReasonForm
    applies: Callable[[Any], bool] = lambda subject: True
    why_not: str = "There is nothing to do."  # shown if `applies` is false
    ruled_out: Callable[[Any], str | None] = lambda subject: None  # a reason to refuse even a submitted form
    bound_to: Callable[[Any], dict[str, Any]] = lambda subject: {}  # hidden values, fixed when its link is shown
    drastic: bool = False


class ActionAdmin(GuardedAdmin):
    """Gives each of `object_actions` a page at <object>/<name>/, which asks before it acts."""

    object_actions: tuple[Action, ...] = ()
    page_after_action = "change"

    def url_name(self, page: str) -> str:
        return f"{self.opts.app_label}_{self.opts.model_name}_{page}"

    def object_url(self, subject: Model, page: str) -> str:
        return reverse(f"admin:{self.url_name(page)}", args=[subject.pk])

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.action_view)
        own = [
            path(f"<str:object_id>/{each.name}/", view, {"action": each}, name=self.url_name(each.name))
            for each in self.object_actions
        ]
        return own + super().get_urls()

    def buttons(self, request: HttpRequest, subject: Model) -> list[tuple[Action, str]]:
        """Return the actions that this user may take, with their URLs, for admin/action_buttons.html."""
        allowed = [each for each in self.object_actions if request.user.has_perm(each.permission)]
        offered = [each for each in allowed if each.applies(subject) and not each.ruled_out(subject)]
        return [(each, self._link(subject, each)) for each in offered]

    def _link(self, subject: Model, action: Action) -> str:
        return f"{self.object_url(subject, action.name)}?{urlencode(action.bound_to(subject))}".removesuffix("?")

    def find(self, request: HttpRequest, object_id: str) -> Any:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if (subject := self.get_object(request, unquote(object_id))) is None:
            raise Http404
        return subject

    def page(self, request: HttpRequest, template: str, title: str, **context: Any) -> TemplateResponse:
        common = {**self.admin_site.each_context(request), "opts": self.opts, "title": title}
        return TemplateResponse(request, template, common | context)

    def response_action_done(self, request: HttpRequest, subject: Any, action: Action, result: Any) -> HttpResponse:
        self.message_user(request, f"{action.label}: done.", messages.SUCCESS)
        return HttpResponseRedirect(self.object_url(subject, self.page_after_action))

    def action_view(self, request: HttpRequest, object_id: str, action: Action) -> HttpResponse:
        if not request.user.has_perm(action.permission):
            raise PermissionDenied
        subject = self.find(request, object_id)
        bound = {name: request.GET.get(name, value) for name, value in action.bound_to(subject).items()}
        form = action.form(subject, request.POST if request.method == "POST" else None, initial=bound)
        back = self.object_url(subject, self.page_after_action)
        if not (ruled_out := action.ruled_out(subject)) and form.is_valid():
            try:
                result = action.perform(request.user, subject, form.cleaned_data)
            except ServiceError as error:
                form.add_error(None, error.detail)
            else:
                return self.response_action_done(request, subject, action, result)
        why_not = ruled_out or (None if form.is_bound or action.applies(subject) else action.why_not)
        context = {"action": action, "why_not": why_not, "form": form, "back": back}
        return self.page(request, "admin/confirm_action.html", f"{action.label}: {subject}", **context)
