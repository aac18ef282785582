"""The base of the forms for settings and rights. It saves only what the operator changed, and describes that."""

from typing import Any

from django import forms
from django.db.models import Manager

from blackjack_api.core.admin import site
from blackjack_api.core.change_descriptions import given_and_taken, value_in_words


def shown_value(field: forms.BoundField) -> Any:
    """Return what a field held when its form was opened, as the page sent it back in a hidden input."""
    widget = field.field.hidden_widget()
    return widget.value_from_datadict(field.form.data, field.form.files, field.html_initial_name)


def _key(item: object) -> str:
    return str(getattr(item, "pk", item))


class MergingForm(forms.ModelForm):  # type: ignore[type-arg]
    """Saves only what the operator changed, so that an old form does not undo what somebody did since.

    A list, such as a player's groups, is merged item by item.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.show_hidden_initial = not self.is_bound or site.FIELD in self.data  # it comes from our page
        if self.is_bound:
            self._before = forms.model_to_dict(self.instance, list(self.fields))
            self._keep_empty_lists()

    def _keep_empty_lists(self) -> None:
        """An empty list has no hidden input. After an error, Django would fill that with the operator's choices."""
        data: Any = self.data.copy()  # type: ignore[attr-defined]
        for name, field in self.fields.items():
            if field.show_hidden_initial and field.hidden_widget is forms.MultipleHiddenInput:
                data.setlistdefault(self.add_initial_prefix(name), [])
        self.data = data

    def _merged(self, name: str, stored: list[Any]) -> list[Any]:
        """Return the stored list without what the operator took from theirs, and with what they added."""
        shown, typed = shown_value(self[name]), list(self.cleaned_data[name])
        try:
            shown = set(shown if isinstance(shown, list) else self.fields[name].to_python(shown) or ())
        except forms.ValidationError:
            return typed
        taken, known = shown - set(map(_key, typed)), shown | set(map(_key, stored))
        return [item for item in stored if _key(item) not in taken] + [
            item for item in typed if _key(item) not in known
        ]

    def clean(self) -> Any:
        for name in list(self.cleaned_data) if self.instance.pk else ():
            stored = getattr(self.instance, name, None)
            stored = list(stored.all()) if isinstance(stored, Manager) else stored
            if name not in self.changed_data:
                self.cleaned_data[name] = stored
            elif isinstance(stored, list) and self.fields[name].show_hidden_initial:
                self.cleaned_data[name] = self._merged(name, stored)
        return super().clean()

    def describe_value(self, name: str, value: Any) -> str:
        """Return a stored value as the log shows it. Override this to format an amount, or to hide a secret."""
        return value_in_words(value)

    def describe_changes(self) -> str:
        """Return the old and new values for the log. Call it once the object and its relations are saved."""
        changes, after = [], forms.model_to_dict(self.instance, list(self._before))
        for name in filter(after.__contains__, self.fields):
            label, was, now = str(self[name].label).lower(), self._before[name], after[name]
            if isinstance(self.fields[name], forms.ModelMultipleChoiceField):
                changes += given_and_taken(label, [each.name for each in was], [each.name for each in now])
            elif was != now:
                changes.append(f"{label} from {self.describe_value(name, was)} to {self.describe_value(name, now)}")
        return "; ".join(changes) or "nothing"

    def change_message(self, *, added: bool) -> str:
        return f"{'Added, changing' if added else 'Changed'} {self.describe_changes()}."
