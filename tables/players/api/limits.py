"""The endpoints for the limits that a player sets for themselves."""

from typing import Literal

from msgspec import Struct, field

from accounts.models import Limits
from accounts.players.services.limits import limits_of
from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, operation
from blackjack_api.core.db.sql import read_clock
from blackjack_api.values import dates
from blackjack_api.values.money import Money, format_optional
from blackjack_api.values.times import Timestamp, format_instant, to_milliseconds
from tables.play.services.player_limits import change_limits


class PendingLimit(Struct):
    """A looser limit that takes effect at the time in `from`. A null `value` removes the limit."""

    name: Literal["loss_per_day", "loss_per_week", "max_bet"]
    value: Money | None
    since: Timestamp = field(name="from")


class MyLimits(Struct):
    loss_per_day: Money | None
    loss_per_week: Money | None
    max_bet: Money | None
    break_until: Timestamp | None
    pending: list[PendingLimit]


def shown_limits(limits: Limits) -> MyLimits:
    amounts = {name: format_optional(getattr(limits, name)) for name in Limits.AMOUNTS}
    waiting = sorted(limits.pending.items())
    pending = [PendingLimit(name, format_optional(value), format_instant(since)) for name, (value, since) in waiting]
    break_until = format_instant(limits.break_until) if limits.break_until else None
    return MyLimits(**amounts, break_until=break_until, pending=pending)


class LimitChangesSerializer(fields.InputSerializer):
    takes_null = (*Limits.AMOUNTS, "break_until")
    loss_per_day = fields.money("The most that you can lose in any 24 hours.")
    loss_per_week = fields.money("The most that you can lose in any 7 days.")
    max_bet = fields.money("The most for an opening bet.")
    break_until = fields.Parsed(
        lambda value: to_milliseconds(dates.parse_start(value)),
        {"type": "string", "format": "date-time"},
        "Until then you cannot join or bet with your bankroll. A break cannot be shortened.",
    )
    example = {"max_bet": "100.00"}


class OwnLimitsEndpoint(Endpoint):
    @operation("get_my_limits", "See your limits", response=MyLimits)
    def get(self, context: RequestContext) -> MyLimits:
        return shown_limits(limits_of(context.user.pk, read_clock()))

    @operation("set_my_limits", "Set your limits, or take a break", body=LimitChangesSerializer, response=MyLimits)
    def put(self, context: RequestContext) -> MyLimits:
        """Null removes a limit, and an omitted limit is unchanged. A looser limit waits 24 hours in `pending`."""
        return shown_limits(change_limits(context.user, context.data))
