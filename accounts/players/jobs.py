"""The scheduled job that deletes expired sessions and tokens, and the one that ends bans."""

from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts.models import Token
from accounts.players.services.bans import end_expired_bans
from blackjack_api.core.db.purging import LARGE_ROWS, Batches, in_batches, purge
from blackjack_api.core.scheduler import Job
from blackjack_api.values.times import to_milliseconds


def _expired_credentials() -> Batches:
    now = timezone.now()
    yield from in_batches(Session.objects.filter(expire_date__lt=now), "expire_date", LARGE_ROWS)
    yield from in_batches(Token.objects.filter(expires_at__lt=to_milliseconds(now)), "expires_at")


JOBS = [Job("expired_credentials", lambda: purge(_expired_credentials())), Job("expired_bans", end_expired_bans)]
