"""Describes a change for the log of what staff did, with the old and the new value of all that changed."""

from collections.abc import Collection, Mapping


def value_in_words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(str, value)) or "none"
    return "none" if value in (None, "") else str(value)


def from_and_to(before: Mapping[str, object], after: Mapping[str, object]) -> list[str]:
    """Return a phrase such as "decks from 6 to 2" for each value that differs."""
    return [
        f"{name.replace('_', ' ')} from {value_in_words(before[name])} to {value_in_words(value)}"
        for name, value in after.items()
        if value != before[name]
    ]


def given_and_taken(label: str, before: Collection[str], after: Collection[str]) -> list[str]:
    """Return phrases such as "groups given: Floor". A whole list of rights would hide the one that changed."""
    differences = {"given": set(after) - set(before), "taken": set(before) - set(after)}
    return [f"{label} {verb}: {', '.join(sorted(names))}" for verb, names in differences.items() if names]
