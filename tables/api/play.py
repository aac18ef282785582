"""Joining, betting and moving. The routes of the moves come from the variants."""

from blackjack_api.api import fields
from blackjack_api.api.endpoints import Call, Endpoint, operation
from blackjack_api.api.idempotency import Answer
from blackjack_api.api.parser import read_json_object
from blackjack_api.values.money import parse_money
from blackjack_api.values.scalars import parse_text
from tables.api.access import LONGEST_INVITE, MoveEndpoint, TableEndpoint, parse_invite
from tables.engine import commands
from tables.engine.side_bets.catalog import SIDE_BETS
from tables.engine.side_bets.pay_tables import parse_name
from tables.engine.variant import Move, MoveSpec
from tables.engine.variants.blackjack_rules import MOST_BOXES
from tables.presenters.types import TableView
from tables.services import restraint
from tables.services.overflow import can_overflow, join_or_overflow
from tables.services.people import applicant_of

LONGEST_CLIENT_SEED = 64


def _parse_client_seed(value: object) -> str:
    seed = "" if value == "" else parse_text(value, LONGEST_CLIENT_SEED)
    if "|" in seed:
        raise ValueError("A seed cannot hold |, which divides one player's seed from the next.")
    return seed


def client_seed_field(help_text: str) -> fields.Parsed:
    schema = {"type": "string", "maxLength": LONGEST_CLIENT_SEED, "pattern": "^[^|]*$"}
    return fields.Parsed(_parse_client_seed, schema, help_text)


def _bet_field() -> fields.Parsed:
    money = fields.money("")

    def parse(value: object) -> object:
        return "max" if isinstance(value, str) and value.strip().lower() == "max" else money.parse(value)

    schema = money.schema | {"oneOf": [*money.schema["oneOf"], {"type": "string", "enum": ["max"]}]}
    return fields.Parsed(
        parse, schema, "The opening bet of each box, or `max` for the most that you can bet.", required=True
    )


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


class Join(fields.Input):
    buy_in = fields.money("The stake to bring. Without it: your bankroll, up to 100 minimum bets.")
    seat = fields.whole("The seat to take. Without it: the lowest free one, or a place in the queue.", 1, 50)
    client_seed = client_seed_field("Your part of the seed of each shoe that is shuffled while you sit. It is public.")
    dealer = fields.flag("Take the dealer's seat, in a variant where a player deals.")
    invite = fields.Parsed(
        parse_invite, {"type": "string", "maxLength": LONGEST_INVITE}, "For your first seat at a private table."
    )
    overflow = fields.flag("If this listed table is full, take a seat at a copy of it. The answer has that one's `id`.")
    example = {"buy_in": "100.00"}


class ForSeat(fields.Input):
    seat = fields.whole("At a hot-seat table, the seat that this is for. Without it: the one awaited next.", 0, 50)
    is_shared = True


class TopUp(ForSeat):
    amount = fields.money("How much to add to the stake.", required=True)
    example = {"amount": "50.00"}


class Again(fields.Input):
    round = fields.whole("The table's `round` as you last saw it. If there has been a deal since, you get stale_turn.")
    is_shared = True


class Bet(ForSeat, Again):
    amount = _bet_field()
    boxes = fields.whole("How many hands to bet on, up to the table's `boxes`. Without it: one.", 1, MOST_BOXES)
    side = fields.Parsed(
        _parse_side,
        {"type": "object", "additionalProperties": fields.money("").schema, "examples": [{"perfect_pairs": "5.00"}]},
        "The amount of each side bet, by its name in the table's `side_bets`. It goes on every box.",
    )
    example = {"amount": "10.00"}


class TakeBack(Again):
    seat = fields.whole("At a hot-seat table, the seat that this is for. Without it: the last with a bet.", 0, 50)


class PlainMove(ForSeat):
    turn = fields.whole("The `turn.id` that this answers. If the table has moved on, you get stale_turn.")


class AmountMove(PlainMove):
    amount = fields.money("How much to add to the bet.", required=True)
    example = {"amount": "5.00"}


class ForLessMove(PlainMove):
    amount = fields.money("With the rule `for_less`, how much to put up. Without it: the full cost.")


class TakeMove(ForLessMove):
    take = fields.flag("Whether you take the offer.", required=True)
    example = {"take": False}


def _body_of(spec: MoveSpec) -> type[PlainMove]:
    return {None: ForLessMove if spec.for_less else PlainMove, "amount": AmountMove, "take": TakeMove}[spec.needs]


class JoinTable(TableEndpoint):
    @operation("join", "Take a seat, or a place in the queue", body=Join, answer=TableView)
    def post(self, call: Call, id: str) -> Answer:
        wishes = dict(call.data)
        seat, may_overflow = wishes.pop("seat", None), wishes.pop("overflow", False)
        self.invite = wishes.pop("invite", None) or self.invite
        applicant = applicant_of(call.user, **wishes)
        if may_overflow and can_overflow(asked := self.look(call, id).state):
            return join_or_overflow(asked, call.user, applicant, seat, call.keyed)
        return self.change(call, id, lambda game: restraint.join(game, call.user, applicant, seat, self.invite))


class LeaveTable(TableEndpoint):
    @operation("leave", "Leave the table or its queue", body=ForSeat, answer=TableView)
    def post(self, call: Call, id: str) -> Answer:
        """An undealt bet comes back. A live hand stands, and the stake returns when its round is over."""
        return self.change(call, id, lambda game: commands.leave(game, call.user.pk, **call.data))


class TopUpStake(TableEndpoint):
    @operation("top_up", "Move money from your bankroll to your stake", body=TopUp, answer=TableView)
    def post(self, call: Call, id: str) -> Answer:
        return self.change(call, id, lambda game: restraint.top_up(game, call.user, **call.data))


class PlaceBet(MoveEndpoint):
    @operation("bet", "Bet on the next round", body=Bet, answer=TableView)
    def post(self, call: Call, id: str) -> Answer:
        """The deal comes when everyone has bet, or `bet_seconds` after the first bet."""
        spread = dict(call.data)
        amount, seat, seen = spread.pop("amount"), spread.pop("seat", None), spread.pop("round", None)
        return self.change(call, id, lambda game: restraint.bet(game, call.user, amount, seat, seen, **spread))

    @operation(
        "take_back_bet",
        "Take your bet back before the deal",
        query=TakeBack,
        body=TakeBack,
        answer=TableView,
        repeatable=True,
    )
    def delete(self, call: Call, id: str) -> Answer:
        """Its side bets come back too. No clock starts anew."""
        seat, seen = call.data.get("seat"), call.data.get("round")
        return self.change(call, id, lambda game: commands.take_back(game, call.user.pk, seat, seen))


class BetAgain(MoveEndpoint):
    @operation("again", "Repeat the last bet of every seat that you move for", body=Again, answer=TableView)
    def post(self, call: Call, id: str) -> Answer:
        return self.change(call, id, lambda game: restraint.bet(game, call.user, "again", None, call.data.get("round")))


def move_endpoint(action: str, spec: MoveSpec) -> type[Endpoint]:
    class MakeMove(MoveEndpoint):
        @operation(action, spec.summary, body=_body_of(spec), answer=TableView)
        def post(self, call: Call, id: str) -> Answer:
            details = dict(call.data)
            seat, turn = details.pop("seat", None), details.pop("turn", None)
            return self.change(
                call, id, lambda game: commands.play(game, call.user.pk, Move(action, **details), seat, turn)
            )

    return MakeMove
