"""What an operator does to one thing in the admin: asked first, done by a service, logged with who and why."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.admin.utils import unquote
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse

from blackjack_api.core.admin_parts import GuardedAdmin
from blackjack_api.core.refusal import Refusal
from blackjack_api.core.scalars import parse_text

LONGEST_REASON = 200


def log_action(actor_id: int, model: type[Model], key: object, what: str, reason: str = "") -> None:
    """Add a line to the admin's history of an object. Call it in the transaction that does the deed."""
    LogEntry.objects.create(
        user_id=actor_id,
        content_type=ContentType.objects.get_for_model(model),
        object_id=str(key),
        object_repr=str(key),
        action_flag=CHANGE,
        change_message=f"{what}. Reason: {reason}" if reason else f"{what}.",
    )


class ParsedField(forms.CharField):
    """A form field that is read by the same parser as the API's."""

    def __init__(self, parse: Callable[[str], Any], **options: Any) -> None:
        super().__init__(**options)
        self._parse = parse

    def clean(self, value: Any) -> Any:
        try:
            return self._parse(text) if (text := super().clean(value)) else text
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None


class ReasonForm(forms.Form):
    reason = ParsedField(
        lambda text: parse_text(text, LONGEST_REASON),
        help_text="It is logged with your name.",
        widget=forms.TextInput({"size": 60, "autofocus": True}),
    )

    def __init__(self, subject: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.subject = subject


@dataclass(frozen=True)
class Action:
    name: str  # the last part of its URL
    label: str
    consequence: str
    permission: str
    # Given the actor, the object and the form's values. It calls a service, logs the deed, and may raise a Refusal.
    perform: Callable[[Any, Any, dict[str, Any]], object]
    form: type[ReasonForm] = ReasonForm
    applies: Callable[[Any], bool] = lambda subject: True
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
        """For admin/action_buttons.html."""
        allowed = [each for each in self.object_actions if request.user.has_perm(each.permission)]
        return [(each, self.object_url(subject, each.name)) for each in allowed if each.applies(subject)]

    def find(self, request: HttpRequest, object_id: str) -> Any:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if (subject := self.get_object(request, unquote(object_id))) is None:
            raise Http404
        return subject

    def page(self, request: HttpRequest, template: str, title: str, **context: Any) -> TemplateResponse:
        common = {**self.admin_site.each_context(request), "opts": self.opts, "title": title}
        return TemplateResponse(request, template, common | context)

    def action_view(self, request: HttpRequest, object_id: str, action: Action) -> HttpResponse:
        if not request.user.has_perm(action.permission):
            raise PermissionDenied
        subject = self.find(request, object_id)
        form = action.form(subject, request.POST if request.method == "POST" else None)
        back = self.object_url(subject, self.page_after_action)
        if form.is_valid():
            try:
                action.perform(request.user, subject, form.cleaned_data)
            except Refusal as refusal:
                form.add_error(None, refusal.detail)
            else:
                self.message_user(request, f"{action.label}: done.", messages.SUCCESS)
                return HttpResponseRedirect(back)
        title = f"{action.label}: {subject}"
        return self.page(
            request, "admin/confirm_action.html", title, action=action, form=form, subject=subject, back=back
        )
