"""Joining, betting and moving. The routes of the moves come from the variants."""

from functools import partial

from django.http import HttpResponse

from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, operation
from blackjack_api.core.api.parser import read_json_object
from blackjack_api.core.idempotency import StoredResponse
from blackjack_api.values.money import parse_money
from blackjack_api.values.scalars import parse_text
from blackjack_api.values.views import TableView
from tables.engine import commands
from tables.engine.side_bets.catalog import SIDE_BETS
from tables.engine.side_bets.pay_tables import parse_name
from tables.engine.variant import Move, MoveSpec
from tables.engine.variants.blackjack_rules import MAX_BOXES
from tables.play.api.access import INVITE_SCHEMA, TableEndpoint, parse_invite
from tables.play.api.payments import MoveEndpoint, PaySerializer
from tables.play.services import player_limits
from tables.play.services.overflow import can_overflow, join_or_overflow
from tables.play.services.presence import queue_entry_for
from tables.play.services.season_change import bring_into_season

MAX_CLIENT_SEED_LENGTH = 64


def _parse_client_seed(value: object) -> str:
    seed = "" if value == "" else parse_text(value, MAX_CLIENT_SEED_LENGTH)
    if "|" in seed:
        raise ValueError("A seed cannot hold |, which divides one player's seed from the next.")
    return seed


def client_seed_field(help_text: str) -> fields.Parsed:
    schema = {"type": "string", "maxLength": MAX_CLIENT_SEED_LENGTH, "pattern": "^[^|]*$"}
    return fields.Parsed(_parse_client_seed, schema, help_text)


def _bet_field() -> fields.Parsed:
    money = fields.money("")

    def parse(value: object) -> object:
        return "max" if isinstance(value, str) and value.strip().lower() == "max" else money.parse(value)

    schema = money.schema | {"oneOf": [*money.schema["oneOf"], {"type": "string", "enum": ["max"]}]}
    return fields.Parsed(parse, schema, "The opening bet of each box, or `max` for the most allowed.", required=True)


def _parse_side(value: object) -> dict[str, int]:
    if isinstance(value, str) and value.lstrip().startswith("{"):  # from a form
        value = read_json_object(value.strip())
    if not isinstance(value, dict):
        raise ValueError('Give an amount for each side bet, such as {"buster": 5}; in a form, side.buster=5.')
    side = {}
    for given, amount in value.items():
        if (name := parse_name(given, SIDE_BETS)) in side:
            raise ValueError(f"{name} is given more than once.")
        if amount is not None:
            try:
                side[name] = parse_money(amount)
            except ValueError as error:
                raise ValueError(f"{name}: {error}") from None
    return side


class JoinSerializer(fields.InputSerializer):
    buy_in = fields.money("The stake to bring. Without it: your bankroll, up to 100 minimum bets.")
    seat = fields.integer("The seat to take. Without it: the lowest free one, or a place in the queue.", 1, 50)
    client_seed = client_seed_field("Your part of the seed of each shoe that is shuffled while you sit. It is public.")
    dealer = fields.boolean("Take the dealer's seat, in a variant where a player deals.")
    invite = fields.Parsed(parse_invite, INVITE_SCHEMA, "For your first seat at a private table.")
    overflow = fields.boolean("If this listed table is full, sit at a copy of it. The response has that `id`.")
    example = {"buy_in": "100.00"}


class ForSeatSerializer(fields.InputSerializer):
    seat = fields.integer("At a hot-seat table, the seat that this is for. Without it: the one awaited next.", 0, 50)
    is_shared = True


class TopUpSerializer(ForSeatSerializer):
    amount = fields.money("How much to add to the stake.", required=True)
    example = {"amount": "50.00"}


class ForRoundSerializer(fields.InputSerializer):
    round = fields.integer("The table's `round` as you last saw it. After a later deal, you get stale_turn.")
    is_shared = True


class AgainSerializer(ForRoundSerializer, PaySerializer):
    pass


class BetSerializer(ForSeatSerializer, AgainSerializer):
    amount = _bet_field()
    boxes = fields.integer("How many hands to bet on, up to the table's `boxes`. Without it: one.", 1, MAX_BOXES)
    side = fields.Parsed(
        _parse_side,
        {"type": "object", "additionalProperties": fields.money("").schema, "examples": [{"perfect_pairs": "5.00"}]},
        "The amount of each side bet, by its name in the table's `side_bets`. It goes on every box.",
    )
    client_seed = client_seed_field("Your part of the next shoe's seed, at a drop-in table where there is no join.")
    example = {"amount": "10.00"}


class TakeBackSerializer(ForRoundSerializer):
    seat = fields.integer("At a hot-seat table, the seat that this is for. Without it: the last with a bet.", 0, 50)


class PlainMoveSerializer(ForSeatSerializer, PaySerializer):
    turn = fields.integer("The `turn.id` that this move is for. If the table has moved on, you get stale_turn.")


class AmountMoveSerializer(PlainMoveSerializer):
    amount = fields.money("How much to add to the bet.", required=True)
    example = {"amount": "5.00"}


class ForLessMoveSerializer(PlainMoveSerializer):
    amount = fields.money("With the rule `for_less`, how much to put up. Without it: the full cost.")


class TakeMoveSerializer(ForLessMoveSerializer):
    take = fields.boolean("Whether you take the offer.", required=True)
    example = {"take": False}


class StandSerializer(PlainMoveSerializer):
    all = fields.boolean("At a drop-in table: stand on all your hands as their turns come, whoever's turn it is now.")


def _body_of(action: str, spec: MoveSpec) -> type[PlainMoveSerializer]:
    if action == "stand":
        return StandSerializer
    if spec.needs:
        return {"amount": AmountMoveSerializer, "take": TakeMoveSerializer}[spec.needs]
    return ForLessMoveSerializer if spec.for_less else PlainMoveSerializer


class JoinTableEndpoint(TableEndpoint):
    @operation("join", "Take a seat, or a place in the queue", body=JoinSerializer, response=TableView)
    def post(self, context: RequestContext, id: str) -> StoredResponse:
        bring_into_season(context.user)
        options = dict(context.data)
        seat, may_overflow = options.pop("seat", None), options.pop("overflow", False)
        self.invite = options.pop("invite", None) or self.invite
        entry = queue_entry_for(context.user, **options)
        if may_overflow and can_overflow(asked := self.read_snapshot(context, id).state):
            return self.respond_once(context, id, partial(join_or_overflow, asked, context.user, entry, seat))
        return self.change(context, id, lambda game: player_limits.join(game, context.user, entry, seat, self.invite))


class LeaveTableEndpoint(TableEndpoint):
    @operation("leave", "Leave the table or its queue", body=ForSeatSerializer, response=TableView)
    def post(self, context: RequestContext, id: str) -> StoredResponse:
        """An undealt bet comes back. A live hand stands, and the stake returns when its round is over."""
        return self.change(context, id, lambda game: commands.leave(game, context.user.pk, **context.data))


class TopUpStakeEndpoint(TableEndpoint):
    @operation("top_up", "Move money from your bankroll to your stake", body=TopUpSerializer, response=TableView)
    def post(self, context: RequestContext, id: str) -> StoredResponse:
        bring_into_season(context.user)
        return self.change(context, id, lambda game: player_limits.top_up(game, context.user, **context.data))


class PlaceBetEndpoint(MoveEndpoint):
    @operation("bet", "Bet on the next round", body=BetSerializer, response=TableView)
    def post(self, context: RequestContext, id: str) -> HttpResponse:
        """The deal comes when everyone has bet, or `bet_seconds` after the first bet.

        At a drop-in table, the bet takes a free seat for one round. The deal then comes early only if all are taken.
        """
        bring_into_season(context.user)
        details = {name: value for name, value in context.data.items() if name != "pay"}
        return self.play(context, id, lambda game: player_limits.bet(game, context.user, **details))

    @operation(
        "take_back_bet",
        "Take your bet back before the deal",
        query=TakeBackSerializer,
        body=TakeBackSerializer,
        response=TableView,
        repeatable=True,
    )
    def delete(self, context: RequestContext, id: str) -> HttpResponse:
        """Its side bets come back too. No deadline is reset."""
        seat, seen = context.data.get("seat"), context.data.get("round")
        return self.play(context, id, lambda game: commands.take_back(game, context.user.pk, seat, seen))


class BetAgainEndpoint(MoveEndpoint):
    @operation("again", "Repeat the last bet of every seat that you move for", body=AgainSerializer, response=TableView)
    def post(self, context: RequestContext, id: str) -> HttpResponse:
        bring_into_season(context.user)
        seen = context.data.get("round")
        return self.play(context, id, lambda game: player_limits.bet(game, context.user, "again", round=seen))


def move_endpoint(action: str, spec: MoveSpec) -> type[Endpoint]:
    class MakeMove(MoveEndpoint):
        @operation(action, spec.summary, body=_body_of(action, spec), response=TableView)
        def post(self, context: RequestContext, id: str) -> HttpResponse:
            given = context.data
            if given.get("all"):
                return self.play(context, id, lambda game: commands.stand_all(game, context.user.pk, given.get("turn")))
            move = Move(action, given.get("amount", 0), given.get("take", False))
            seat, turn = given.get("seat"), given.get("turn")
            return self.play(context, id, lambda game: commands.play(game, context.user.pk, move, seat, turn))

    return MakeMove
