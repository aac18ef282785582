"""Changing the site's name, logo, links, notice and maintenance, and reading whether there is maintenance.

Starting or ending maintenance writes one row and visits no table. Every statement that reads a table also reads
`MAINTENANCE`, so all nodes obey at once.
"""

from datetime import datetime, tzinfo
from typing import Any

from django.dispatch import Signal
from django.utils import timezone

from blackjack_api.core.action_log import log_action
from blackjack_api.core.db.sql import fetch_one, read_clock
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.models import Service
from blackjack_api.values import dates

ONGOING = -1
# An SQL expression: ONGOING during maintenance, and otherwise the instant at which the last one ended, or 0.
MAINTENANCE = (
    f"coalesce((SELECT CASE WHEN maintenance THEN {ONGOING} ELSE maintenance_ended END"
    f" FROM core_service WHERE id = {Service.ONLY_ID}), 0)"
)
# Sent with `began` and `ended` in the transaction that ends a maintenance, for whatever must move its times.
maintenance_ended = Signal()


def is_under_maintenance() -> bool:
    return bool(fetch_one(f"SELECT {MAINTENANCE}")[0] == ONGOING)


def parse_until(value: object, zone: tzinfo) -> datetime:
    """Parse the end of a notice. A date without a time means the end of that day."""
    until = dates.parse_end(value, zone)
    if until <= timezone.now():
        raise ValueError("That time has passed, so nobody would see the notice.")
    if until.year > 9000:  # in some time zones, the last dates cannot be shown
        raise ValueError("That is too far away. Give no time for a notice that stays.")
    return until.replace(microsecond=until.microsecond // 1000 * 1000)


def _in_words(value: Any) -> str:
    match value:
        case bool():
            return "on" if value else "off"
        case datetime():
            return f"{value:%d %b %Y %H:%M %Z}"
        case list():
            return ", ".join(f"{link['name']} ({link['url']})" for link in value) or "none"
    return f"“{value}”" if value else "none"


def change_service(actor_id: int, changes: dict[str, Any], reason: str = "") -> Service:
    """Store new values for some fields of `Service`, and log those that differ."""
    with write_transaction():
        service = Service.objects.select_for_update().get_or_create(pk=Service.ONLY_ID)[0]
        described = []
        for name, value in changes.items():
            if (old := getattr(service, name)) != value:
                described.append(f"{name.replace('_', ' ')} from {_in_words(old)} to {_in_words(value)}")
                setattr(service, name, value)
                if name == "maintenance" and value:
                    service.maintenance_began = read_clock()
                elif name == "maintenance":
                    service.maintenance_ended = read_clock()
                    maintenance_ended.send(Service, began=service.maintenance_began, ended=service.maintenance_ended)
        if described:
            service.save()
            log_action(actor_id, Service, service.pk, f"Changed {'; '.join(described)}", reason, name=str(service))
    return service
