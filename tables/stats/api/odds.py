"""The endpoints for the odds of a table or of any rules, and for advice on a turn. None of them locks a table."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from django.http import HttpResponse
from django.templatetags.static import static
from drf_spectacular.utils import OpenApiResponse
from msgspec import UNSET, Struct, UnsetType

from blackjack_api.core.api import fields, problems
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, operation
from blackjack_api.core.api.routing import Scheduling
from blackjack_api.core.rate_limits import client_address, current_minute, spend
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.events import Action
from blackjack_api.values.money import Money, format_money
from tables.engine import commands, legality
from tables.engine.rules import change_rules
from tables.engine.state import Seat, State
from tables.engine.variant import Move, Variant
from tables.engine.variants import DEFAULT_VARIANT, VARIANTS
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.live.api.waiting import when_done
from tables.odds.card import STYLESHEET, card_page
from tables.odds.decisions import Option, Position, best_move, insurance_option, move_options
from tables.odds.figures import Figures
from tables.odds.lookup import has_odds, request_analysis, request_custom_analysis
from tables.odds.questions import check_hand
from tables.odds.shoes import with_suits
from tables.play.api.access import TableEndpoint
from tables.play.api.game_fields import hand_field, rules_field, variant_field, without_field, without_nulls

_CARD_POLICY = "default-src 'none'; style-src 'self'; base-uri 'none'; frame-ancestors 'none'"


class StrategyChart(Struct):
    """A chart, keyed by the hand's total or paired card and then by the dealer's card. A cell lists moves, best first:
    H is hit, S stand, D double, P split and R surrender.
    """

    hard: dict[str, dict[str, str]]
    soft: dict[str, dict[str, str]]
    pairs: dict[str, dict[str, str]]


class Odds(Struct):
    """`house_edge` is in percent of the opening bet, and each of `side_bets` in percent of that bet.

    Where the best play needs more than a total and an up card, `charts` has those that take the place of `chart`:
    `doubled`, `free`, `hole_2` to `hole_A`, and `cards_2` upwards.

    `dealer` has, by up card, the chances of `17` to `21`, `bust` and `natural` before any peek. `21` has no naturals.
    """

    house_edge: float
    chart: StrategyChart
    charts: dict[str, StrategyChart]
    side_bets: dict[str, float]
    dealer: dict[str, dict[str, float]]


class Advice(Struct):
    """`ev` is what each legal move wins on average, per unit of the opening bet. `take` comes only with insurance,
    where `ev` is the value of taking it and declining is worth 0. `amount` comes when you can afford the move only for
    less, and `ev` is then for that much.
    """

    action: Action
    ev: dict[str, float]
    take: bool | UnsetType = UNSET
    amount: Money | UnsetType = UNSET


class OddsQuestionSerializer(fields.InputSerializer):
    variant = variant_field("A variant that the house deals. Without it: blackjack.")
    rules = rules_field()
    without = without_field()
    example = {"variant": "blackjack", "rules": {"decks": 2}, "without": ["5S", "5H", "6D"]}


class AdviceQuestionSerializer(OddsQuestionSerializer):
    cards = hand_field("Your hand.")
    dealer = hand_field("The dealer's cards on show.")
    example = {"cards": ["A", "2"], "dealer": ["A"], "rules": {"dealer_hits_soft_17": True}}


@lru_cache(maxsize=4096)
def _spend_once(who: object, rules: BlackjackRules, minute: int, hash_of_shoe: int = 0) -> None:
    """Charge the caller's rate limit. The cache makes the same rules and shoe count only once a minute."""
    spend("rule sets' odds", who)


def limit_custom_rules(context: RequestContext, state: State[Any], rules: BlackjackRules) -> None:
    """Rate-limit the odds at tables where callers can invent rules, since each new set takes a second to analyse."""
    if state.app or not state.policies.chips.in_ledger:
        _spend_once(context.viewer or client_address(context.request), rules, current_minute())


def _rules_with_odds(context: RequestContext, variant: Variant[Any], state: State[Any]) -> BlackjackRules:
    if has_odds(rules := state.rules):
        limit_custom_rules(context, state, rules)
        return rules
    raise ServiceError("table_has_no_odds", variant=variant.name)


def _awaited_seat(variant: Variant[Any], state: State[Any], player: int) -> Seat:
    if not (seats := state.seats_of(player)):
        raise ServiceError("advice_needs_seat")
    seat = commands.acting_seat(variant, state, seats)
    if seat.number not in state.awaited:
        legality.require_legal(variant, state, seat, Move("stand"))  # raises the error that a move would get
    return seat


def _advise(analysis: Any, state: State[Any], seat: Seat, legal: list[str]) -> Advice:
    bet, funds = seat.opening_bet, state.funds(seat)
    if "insurance" in legal:
        option = insurance_option(state.rules, analysis, [hand.cards for hand in seat.hands], bet, funds)
        take = option.value > 0
        return Advice("insurance", {"insurance": round(option.value, 6)}, take, _for_less(option) if take else UNSET)
    hand = seat.hands[state.hand_index]
    shown = [card for card in state.dealer_hand.visible_cards() if card]
    position = Position(hand.cards, shown, bet, funds, seat.hands_in(hand.box), hand.doubled, free=not hand.bet)
    options = move_options(state.rules, analysis, position)
    best = max(legal, key=lambda move: options[move].value)
    return Advice(best, {move: round(options[move].value, 6) for move in legal}, amount=_for_less(options[best]))


def _for_less(option: Option) -> Money | UnsetType:
    return format_money(option.amount) if option.amount < option.price else UNSET


def _odds(found: Figures) -> Odds:
    charts = {name: StrategyChart(**chart) for name, chart in found.charts.items()}
    return Odds(found.house_edge, StrategyChart(**found.chart), charts, found.side_bets, found.dealer)


def _rules_asked(context: RequestContext) -> BlackjackRules:
    variant = VARIANTS[context.data.get("variant", DEFAULT_VARIANT)]
    if not has_odds(defaults := variant.rules_type()):
        raise ServiceError("variant_has_no_odds", field="variant", variant=variant.name)
    return change_rules(defaults, without_nulls(context.data.get("rules", {}), variant, hot_seat=True), hot_seat=True)


def _with_analysis(context: RequestContext, rules: BlackjackRules, present: Callable[[Any], object]) -> object:
    """Present the analysis of the rules and the shoe that were asked for. Only a new one counts against the limit."""
    without = sorted(with_suits(rules, context.data.get("without", ())))
    _spend_once(context.viewer or f"app {context.tenant}", rules, current_minute(), hash(tuple(without)))
    return when_done(context, request_custom_analysis(rules, without), present)


class AnyOddsEndpoint(Endpoint):
    scheduling = Scheduling(pool="heavy", read_only=True)

    @operation(
        "work_out_odds",
        "Work out the odds of any rules, also for a part-dealt shoe",
        response=Odds,
        body=OddsQuestionSerializer,
        callers=("player", "app"),
        repeatable=False,
    )
    def post(self, context: RequestContext) -> object:
        """This changes nothing. A shoe with too few cards to be sure of finishing a round is refused."""
        return _with_analysis(context, _rules_asked(context), lambda found: _odds(found.figures))


class AnyAdviceEndpoint(Endpoint):
    scheduling = AnyOddsEndpoint.scheduling

    @operation(
        "work_out_advice",
        "Ask for the best move with any hand, under any rules",
        response=Advice,
        body=AdviceQuestionSerializer,
        callers=("player", "app"),
        repeatable=False,
    )
    def post(self, context: RequestContext) -> object:
        """The hand has not been split, and any insurance and peek are over. Leave its cards and the dealer's out of
        `without`.
        """
        rules, cards, dealer = _rules_asked(context), context.data["cards"], context.data["dealer"]
        check_hand(rules, cards, dealer, context.data.get("without", ()))
        return _with_analysis(context, rules, lambda found: Advice(*best_move(rules, found, cards, dealer)))


class TableOddsEndpoint(TableEndpoint):
    @operation("get_odds", "Read a table's house edge and basic-strategy chart", response=Odds, public=True)
    def get(self, context: RequestContext, id: str) -> object:
        variant, state, _ = self.read_snapshot(context, id)
        ordered = request_analysis(_rules_with_odds(context, variant, state))
        return when_done(context, ordered, lambda found: _odds(found.figures))


class TableCardEndpoint(TableEndpoint):
    scheduling = Scheduling(pool="heavy")

    @operation(
        "get_strategy_card",
        "Read a table's chart, rules and edge as a page to print",
        response=None,
        other_responses={(200, "text/html"): OpenApiResponse({"type": "string"}, "One page of A4 or Letter.")},
        public=True,
    )
    def get(self, context: RequestContext, id: str) -> object:
        variant, state, _ = self.read_snapshot(context, id)
        rules = _rules_with_odds(context, variant, state)

        def present(found: Any) -> HttpResponse:
            page = card_page(variant, rules, found.figures, stylesheet_url=static(STYLESHEET))
            return HttpResponse(page, headers={**problems.NO_STORE, "Content-Security-Policy": _CARD_POLICY})

        return when_done(context, request_analysis(rules), present)


class TurnAdviceEndpoint(TableEndpoint):
    @operation("get_advice", "Ask for the best move on your turn", response=Advice)
    def get(self, context: RequestContext, id: str) -> object:
        """The advice uses only your hand, the dealer's visible cards and the rules, and assumes a fresh shoe."""
        variant, state, _ = self.read_snapshot(context, id)
        rules = _rules_with_odds(context, variant, state)
        if not rules.advice:
            raise ServiceError("advice_disabled")
        seat = _awaited_seat(variant, state, context.user.pk)
        legal = legality.legal_actions(variant, state, seat)
        return when_done(context, request_analysis(rules), lambda found: _advise(found, state, seat, legal))
