"""Template filters that show a datetime, or one of the API's timestamps, in the operator's zone."""

from datetime import datetime

from django import template

from blackjack_api.core.admin.time_zones import format_clock, format_day, format_moment

register = template.Library()


def _parsed(value: datetime | str) -> datetime:
    return datetime.fromisoformat(value) if isinstance(value, str) else value


@register.filter
def moment(value: datetime | str | None) -> str:
    return format_moment(_parsed(value)) if value else ""


@register.filter
def day(value: datetime | str | None) -> str:
    return format_day(_parsed(value)) if value else ""


@register.filter
def clock(value: datetime | str | None) -> str:
    return format_clock(_parsed(value)) if value else ""
