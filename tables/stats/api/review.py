"""The endpoint that grades the caller's decisions in one settled round, on request."""

from typing import Any

from msgspec import Struct

from blackjack_api.core.api.endpoints import RequestContext, operation
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.events import Card
from blackjack_api.values.money import Money, format_money
from tables.live.api.waiting import when_done
from tables.models import Hand, Round
from tables.odds.lookup import request_analysis
from tables.play.api.access import TableEndpoint
from tables.play.store.states import decode_log
from tables.play.store.totals import Luck
from tables.stats.api.odds import limit_custom_rules
from tables.stats.services.grader import with_rules
from tables.stats.services.replay import Replay
from tables.stats.services.review import Graded, expected_net, grade, rules_with_odds


class GradedDecision(Struct):
    """`played` and `best` are moves, or `no_insurance`. `cost` is how much less `played` is worth than `best`.

    They are the same move if it was right but made for too little. `dealer_cards` are those that were visible.
    """

    seat: int
    hand: int
    cards: list[Card]
    up_card: Card
    played: str
    best: str
    cost: Money
    dealer_cards: list[Card]


class Review(Struct):
    """`net` is `expected_net - mistakes_cost + luck`. Those are null for a void round, and for a game without odds."""

    decisions: list[GradedDecision]
    net: Money
    expected_net: Money | None
    mistakes_cost: Money | None
    luck: Money | None


def _shown(graded: Graded, dealer_cards: list[str]) -> GradedDecision:
    seat, hand, cards, played, *_ = graded.decision
    cost = format_money(round(graded.cost))
    return GradedDecision(seat, hand, list(cards), graded.up_card, played, graded.best, cost, dealer_cards)


class RoundReviewEndpoint(TableEndpoint):
    @operation("review_round", "See what your decisions in a settled round cost", response=Review)
    def get(self, context: RequestContext, id: str, number: int) -> object:
        state = self.read_snapshot(context, id).state
        row = with_rules(Round.objects.filter(table=id, number=number, settled_at__isnull=False)).first()
        if row is None or not (lines := list(Hand.objects.filter(table=id, round=number, player=context.user))):
            raise ServiceError("round_not_played", round=number)
        net, seats = sum(line.net or 0 for line in lines), {line.seat for line in lines}
        if row.void or not (rules := rules_with_odds(row.game, row.rules_text)):
            return Review([], format_money(net), None, None, None)

        def review(analysis: Any) -> Review:
            replay = Replay(decode_log(row.log_text))
            graded = [grade(replay, each, rules, analysis) for each in replay.decisions if each.seat in seats]
            expected = sum(expected_net(analysis, replay, seat) for seat in seats)
            luck = Luck.of(net, expected, sum(each.cost for each in graded))
            visible = replay.dealt_to_dealer[: 1 if rules.hides_hole_card() else 2]
            return Review([_shown(each, visible) for each in graded], format_money(net), *map(format_money, luck))

        limit_custom_rules(context, state, rules)
        return when_done(context, request_analysis(rules), review)
