"""The scheduled jobs for apps: sending their webhooks, and numbering and pruning their events."""

from django.conf import settings
from django.utils import timezone

from accounts.integrations.services import feed
from accounts.integrations.services.webhooks import Sender
from blackjack_api.core.db.purging import SMALL_ROWS, purge
from blackjack_api.core.scheduler import Job
from blackjack_api.values.times import to_milliseconds


def _tidy_feeds() -> int:
    has_more = feed.number_all_events() >= feed.PAGE
    return has_more + purge(feed.old_events(to_milliseconds(timezone.now() - settings.EVENTS_KEPT_FOR), SMALL_ROWS))


JOBS = [
    Job("webhooks", Sender().step, idle_pause=0.25, thread="webhooks", quiet_pause=5),  # retries fall due with time
    Job("app_feeds", _tidy_feeds),
]
