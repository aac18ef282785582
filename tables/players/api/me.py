"""The endpoints for the caller's own account: its name, money and seats, the daily refill, and deletion."""

from typing import Annotated

from django.utils import timezone
from msgspec import UNSET, Meta, Struct, UnsetType, structs

from accounts.ledger.services import bankrolls
from accounts.models import MAX_USERNAME_LENGTH, USER_RIGHTS, Player, Policy
from accounts.players.api.registration import display_name_field
from accounts.players.services.reserved_names import require_unlike_staff
from accounts.players.services.user_rights import require_right, rights_of
from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, operation
from blackjack_api.core.api.idempotency import BankrollChange, once
from blackjack_api.core.rate_limits import spend
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.money import Money, cents_of, format_money
from blackjack_api.values.names import DisplayName
from blackjack_api.values.times import Timestamp, format_datetime
from blackjack_api.values.views import TournamentId
from tables.players.services.deletion import delete_player
from tables.players.services.display_names import rename


class MySeat(Struct):
    table: str
    seat: int
    stake: Money
    bet: Money
    practice: bool
    table_name: str | UnsetType = UNSET
    tournament: TournamentId = UNSET


class Me(Struct):
    """`in_play` is all stakes, live bets and entry fees, without free chips. `tables` has those that you sit at."""

    username: str
    bankroll: Money
    in_play: Money
    tables: list[str]
    seats: list[MySeat]
    display_name: DisplayName = UNSET
    may: (
        Annotated[list[str], Meta(description=f"What this credential may do, of: {', '.join(USER_RIGHTS)}.")]
        | UnsetType
    ) = UNSET


class Refill(Me, kw_only=True):
    """Your account after the refill, and the `amount` that it added."""

    amount: Money


class RefillOffer(Struct):
    """`amount` is what a refill would add now, or null if you cannot have one.

    It is for a bankroll plus chips in play of less than `below`, which is null if you get no refills at all.
    `next_at` is null unless you have had today's.
    """

    amount: Money | None
    below: Money | None
    next_at: Timestamp | None


def account_summary(player: Player) -> Me:
    # One query, so that money on its way between the bankroll and a seat is seen exactly once.
    columns: tuple[str, ...] = ("seats__table", "seats__number", "seats__stake", "seats__bet")
    columns += ("seats__table__practice", "seats__table__name", "seats__table__tournament")
    rows = list(Player.objects.filter(pk=player.pk).order_by(*columns[:2]).values_list("bankroll__balance", *columns))
    seats, in_play = [], 0
    for _, table, number, stake, bet, practice, name, tournament in rows:
        if table is None:
            continue
        in_play += 0 if practice else stake + bet
        if practice or not tournament:  # otherwise it is a fee, at a tournament's pool
            amounts = format_money(stake), format_money(bet)
            seats.append(MySeat(table, number, *amounts, practice, name, tournament or UNSET))
    tables = list(dict.fromkeys(seat.table for seat in seats))
    return Me(player.username, format_money(rows[0][0]), format_money(in_play), tables, seats, player.shown_name)


def _me(context: RequestContext) -> Me:
    return structs.replace(account_summary(context.user), may=rights_of(context.credential))


class ProfileSerializer(fields.InputSerializer):
    display_name = display_name_field("Empty for your username.")
    example = {"display_name": "Zoë"}


class ConfirmationSerializer(fields.InputSerializer):
    confirm = fields.text("Your username, here or in the body.", MAX_USERNAME_LENGTH)


class MeEndpoint(Endpoint):
    @operation("get_me", "See your bankroll and where you sit", response=Me)
    def get(self, context: RequestContext) -> Me:
        return _me(context)

    @operation("change_me", "Change your display name", body=ProfileSerializer, response=Me)
    def patch(self, context: RequestContext) -> Me:
        """The tables at which you sit or wait show the new name at once, with a `renamed` event."""
        if "display_name" in context.data:
            require_right(context.credential, "rename")
            spend("changes of name", context.user.pk)
            player, wanted = context.user, context.data["display_name"]
            if wanted != player.display_name and not player.is_staff:
                require_unlike_staff("display_name", wanted)
            if not rename(player, wanted) and wanted != player.display_name:
                raise ServiceError("name_locked")
        return _me(context)

    @operation(
        "delete_me",
        "Delete your account",
        query=ConfirmationSerializer,
        body=ConfirmationSerializer,
        response=None,
        status=204,
    )
    def delete(self, context: RequestContext) -> None:
        """Your name is erased from all records, and your hands are kept anonymously. Leave your seats first."""
        if context.tenant or context.user.is_staff:
            raise ServiceError("cannot_delete_account")
        if context.data.get("confirm", "").lower() != context.user.username.lower():
            raise ServiceError("deletion_not_confirmed", field="confirm")
        delete_player(context.user)


class DailyRefillEndpoint(Endpoint):
    @operation("get_refill", "See whether you can have the daily refill", response=RefillOffer)
    def get(self, context: RequestContext) -> RefillOffer:
        policy = Policy.in_app(context.user.app)
        if not (policy.refill_enabled and policy.refill_below and "refill" in rights_of(context.credential)):
            return RefillOffer(None, None, None)
        me = account_summary(context.user)
        worth = cents_of(me.bankroll) + cents_of(me.in_play)
        amount, next_at = bankrolls.refill_terms(context.user, policy, worth, timezone.now())
        return RefillOffer(
            amount=format_money(amount) if amount else None,
            below=format_money(policy.refill_below),
            next_at=format_datetime(next_at) if next_at else None,
        )

    @operation("refill", "Get the daily refill", response=Refill)
    def post(self, context: RequestContext) -> object:
        """You can refill once a day (UTC), if your bankroll plus chips in play is below the operator's threshold."""

        def refill() -> BankrollChange:
            require_right(context.credential, "refill")
            amount = bankrolls.refill(context.user, lambda player: cents_of(account_summary(player).in_play))
            result = Refill(**structs.asdict(_me(context)), amount=format_money(amount))
            return BankrollChange(context.user.pk, result)

        return once(context.keyed, 200, refill)
