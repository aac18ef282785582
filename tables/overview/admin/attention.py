"""The checks behind "Needs attention". Each runs only for an operator who has its permissions."""

from collections import Counter
from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import Any, NamedTuple

from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone

from accounts.integrations.admin.deliveries import FAILED
from accounts.models import App, AppEvent, Player, Policy
from blackjack_api.core.admin.time_zones import format_moment
from blackjack_api.core.last_backup import last_backup_at
from blackjack_api.core.metrics import JOB_STOPPED_AFTER
from blackjack_api.core.models import JobRun
from blackjack_api.core.scheduler import scheduled_jobs
from blackjack_api.values.money import format_money
from blackjack_api.values.times import to_milliseconds
from tables.audit.jobs import AUDIT_JOB
from tables.audit.verdicts import latest_audit_result
from tables.engine.narration import in_words
from tables.models import DAY
from tables.overview.services.slow_results import kept_if_slow
from tables.stats.services.flows import read_flows

AUDIT_OLD_AFTER = BACKUP_OLD_AFTER = timedelta(days=2)
MAX_FAILURES_COUNTED = 1000
MAX_NAMED = 5


class Alert(NamedTuple):
    text: str
    url: str = ""
    link: str = ""


def _stopped_jobs() -> Iterator[Alert]:
    succeeded_at, now = dict(JobRun.objects.values_list("name", "succeeded_at")), timezone.now()
    jobs = [job for job in scheduled_jobs() if job != AUDIT_JOB]  # a long audit is no fault; its verdict's age counts
    stopped = {}
    for job in jobs:
        last = succeeded_at.get(job.name)
        if last is None or now - last > JOB_STOPPED_AFTER + timedelta(seconds=job.idle_pause):
            stopped[job.name] = last
    if len(stopped) == len(jobs):
        last = max(filter(None, stopped.values()), default=None)
        since = f" since {format_moment(last)}" if last else ""
        yield Alert(f"The clock is not running: no job has succeeded{since}.")
        return
    for name, last in stopped.items():
        since = f"since {format_moment(last)}" if last else "yet"
        yield Alert(f"The job “{in_words(name)}” has not succeeded {since}. Look in the server's log.")


def _failed_or_old_audit() -> Iterator[Alert]:
    if (verdict := latest_audit_result()) is None:
        return
    report = reverse("admin:tables_daytally_changelist")
    if count := len(verdict.faults):
        text = f"The audit of {format_moment(verdict.started_at)} found {count} fault{pluralize(count)}."
        yield Alert(text, report, "See the report")
    elif timezone.now() - verdict.started_at > AUDIT_OLD_AFTER:
        text = f"The daily audit has not finished since {format_moment(verdict.started_at)}."
        yield Alert(text, report, "See the report")


def _failing_webhooks() -> Iterator[Alert]:
    failed = AppEvent.objects.filter(FAILED).order_by("app_id", "number").values_list("app", flat=True)
    counts = Counter(failed[:MAX_FAILURES_COUNTED])
    if total := counts.total():
        names = App.objects.filter(pk__in=counts).order_by("name").values_list("name", flat=True)[:MAX_NAMED]
        others = " and others" if len(counts) > MAX_NAMED else ""
        amount = f"{'At least ' if total == MAX_FAILURES_COUNTED else ''}{total} webhook{pluralize(total)}"
        text = f"{amount} to {', '.join(names)}{others} {pluralize(total, 'has,have')} failed."
        yield Alert(text, reverse("admin:accounts_appevent_changelist"), "See the failed deliveries")
    for app in App.objects.filter(is_active=True, webhook_stopped_at__isnull=False).order_by("name")[:MAX_NAMED]:
        text = f"The webhooks of {app} are stopped, because its receiver answered 410 Gone."
        yield Alert(text, reverse("admin:accounts_app_change", args=[app.pk]), "See the app")


def _old_backup() -> Iterator[Alert]:
    if (made_at := last_backup_at()) is None:
        yield Alert("No backup has been recorded. Make one with “blackjack backup”.")
    elif timezone.now() - made_at > BACKUP_OLD_AFTER:
        yield Alert(f"The last backup is old: it was made on {format_moment(made_at)}.")


def _largest_winners(start: int, end: int) -> list[tuple[int, int]]:
    won: Counter[int] = Counter()
    for flow in read_flows(start, end):
        won.update({flow.winner: flow.amount, flow.loser: -flow.amount})
    return (+won).most_common(MAX_NAMED)


def _large_flows() -> Iterator[Alert]:
    """Name those who have won half the daily cap from other players. Like the cap, this goes by UTC days."""
    today = to_milliseconds(timezone.now()) // DAY * DAY
    cap = Policy.current().daily_cap
    winners = {pk: won for pk, won in kept_if_slow(_largest_winners, today - DAY, today + DAY) if 2 * won >= cap}
    for player in sorted(Player.objects.filter(pk__in=winners), key=lambda each: -winners[each.pk]):
        text = f"{player} has won {format_money(winners[player.pk])} from other players yesterday and today (UTC)."
        yield Alert(text, reverse("admin:accounts_player_flows"), "See the flows")


CHECKS: dict[Callable[[], Iterator[Alert]], list[str]] = {
    _stopped_jobs: ["tables.view_table"],
    _failed_or_old_audit: ["tables.view_daytally"],
    _failing_webhooks: ["accounts.view_app"],
    _old_backup: ["accounts.view_policy"],
    _large_flows: ["accounts.view_player", "tables.view_hand"],
}


def alerts_for(operator: Any) -> list[Alert] | None:
    """Return what needs this operator's attention, or None if they may see none of the checks."""
    checks = [check for check, permissions in CHECKS.items() if operator.has_perms(permissions)]
    return [alert for check in checks for alert in check()] if checks else None
