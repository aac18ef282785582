"""Random rules, players, moves, leaves and time-outs, with what must hold after every step."""

import copy
import pickle
import random
from collections import Counter
from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from blackjack_api.values.errors import ServiceError
from blackjack_api.values.money import cents_of
from tables.engine import flow, management
from tables.engine.side_bets.catalog import SIDE_BETS
from tables.engine.variants import VARIANTS
from tests.support.felt import Felt
from tests.support.follower import Follower, comparable

PLAYERS = range(1, 10)
BANKROLL = 400_00
ALL_MOVES = sorted({action for variant in VARIANTS.values() for action in variant.moves})
# Narrower than the rules allow, so that clocks run out and stakes run short within a run.
NARROWED = {
    "decks": [1, 1, 2, 6],
    "seats": [1, 2, 3, 7],
    "min_bet": ["0.01", "1", "5"],
    "max_bet": ["5", "500"],
    "turn_seconds": [5, 20],
    "bet_seconds": [5, 20],
    "pause_seconds": [0, 0, 8],
    "idle_rounds": [1, 3, 100],
    "idle_seconds": [15, 300],
    "max_side_bet": ["1", "25"],
    "side_bets": ["", "buster", "lucky_ladies, perfect_pairs.mixed=1", ", ".join(SIDE_BETS)],
}
# Rules that a variant refuses to change. Two of them are also moves, which it then never has.
FIXED = {name: set(getattr(variant.rules_type(), "fixed", dict)()) for name, variant in VARIANTS.items()}

players = st.sampled_from(PLAYERS)
amounts = st.sampled_from(["0.01", "1", "1.01", "5", "7.77", "20", "300"])


def values_of(field):
    if field.low is not None and field.low == field.high:
        return st.just(field.low)
    if field.name in NARROWED:
        return st.sampled_from(NARROWED[field.name])
    if field.kind == "integer":
        return st.sampled_from([*range(field.low, field.high + 1), *[None] * field.nullable])
    if field.kind == "number":
        return st.sampled_from([field.low, field.default, field.high])
    return st.booleans() if field.kind == "boolean" else st.sampled_from(field.choices)


def without_conflicts(rules):
    if not rules.get("hole_card", True):
        rules["surrender"] = "none"
    elif "early_surrender" in rules:
        rules["early_surrender"] = "none"
    return rules | ({"side_bets": ""} if rules.get("face_down") else {})


def rules_of(variant):
    fields = VARIANTS[variant].rule_fields.values()
    values = {each.name: values_of(each) for each in fields if each.name not in (*FIXED[variant], "drop_in")}
    return st.fixed_dictionaries(values).map(without_conflicts)


class Watch:
    """The checks, for a table that is played in any way."""

    def __init__(self, felt):
        self.felt, self.checked = felt, 0
        felt.bankrolls.update(dict.fromkeys(PLAYERS, BANKROLL))
        self.followers = {viewer: Follower(felt.view(viewer), f"p{viewer}") for viewer in (None, 1, 2)}
        self.positions = set()

    def check(self):
        self.money_is_conserved()
        self.no_card_is_dealt_twice()
        for viewer in self.followers:
            view = self.felt.view(viewer)
            self.no_hidden_card_is_seen(viewer, view)
            self.events_rebuild_the_view(viewer, view)
        self.checked = len(self.felt.log)

    def money_is_conserved(self):
        felt, chips = self.felt, Counter()
        for exchange in felt.bankroll_transfers:
            chips[exchange.player] += exchange.amount
        for payment in felt.payments:
            chips[payment.player] += payment.amount
            chips[payment.dealer] -= payment.amount
        house = chips.pop(None, 0)
        seats = felt.state.everyone
        assert chips == Counter({seat.player: seat.stake + seat.bet for seat in seats})
        assert sum(felt.bankrolls.values()) + sum(chips.values()) + house == BANKROLL * len(PLAYERS)
        assert min([*felt.bankrolls.values(), *(min(seat.stake, seat.bet) for seat in seats)]) >= 0
        if not felt.state.in_round:
            assert -house == sum(entry.net for record in felt.rounds.values() for entry in record.entries)

    def no_card_is_dealt_twice(self):
        for event in self.felt.events("card", after=self.checked):
            if event["shoe"]:
                assert (event["shoe"], event["position"]) not in self.positions
                assert event["card"] in (None, self.felt.shoes.shuffled[event["shoe"]][event["position"]])
                self.positions.add((event["shoe"], event["position"]))
        state = self.felt.state
        if state.in_round:
            cards = [card for seat in state.seats for hand in seat.hands for card in hand.cards] + state.dealer.cards
            if state.dry_shoes:  # the next shoe skips only what lies face up
                hands = [*(hand for seat in state.seats for hand in seat.hands), state.dealer]
                cards = [] if any(hand.hidden for hand in hands) else cards
            assert len(cards) > state.shoe.size or max(Counter(cards).values(), default=0) <= state.shoe.decks
            assert not {state.shoe.number, *state.dry_shoes} & set(self.felt.shoes.revealed)

    def no_hidden_card_is_seen(self, viewer, view):
        if view["phase"] == "betting":
            return
        if view["rules"].get("hole_card"):
            _, hole_card = view["dealer"]["cards"]
            assert (hole_card is None) == (view["variant"] != "exposure")
        for seat in view["seats"]:
            opening_bet = self.felt.state.seat(seat["seat"]).opening_bet
            boxes = [hand["box"] for hand in seat["hands"]]
            for hand in seat["hands"]:
                untouched = boxes.count(hand["box"]) == 1 and cents_of(hand["bet"]) == opening_bet
                down = (
                    view["rules"].get("face_down") and untouched and hand["status"] in ("waiting", "playing", "stood")
                )
                hidden = bool(down) and seat["player"] != f"p{viewer}"
                assert hand["cards"].count(None) == 2 * hidden
                assert (hand["total"] is None) == (hand["soft"] is None) == hidden

    def events_rebuild_the_view(self, viewer, view):
        # It follows that events hide what the view hides: a card that slipped out would make the two differ.
        follower = self.followers[viewer]
        for event in self.felt.events(viewer=viewer, after=self.checked):
            follower.apply(event)
        assert follower.view == comparable(view)

    def offers_are_exact(self, player):
        felt = self.felt
        you = felt.view(player)["you"]
        most = you["max_bet"] if cents_of(you["max_bet"]) else felt.state.rules.min_bet
        turn = felt.turn_id()
        named = {"buy", *(("double", "insurance") if getattr(felt.state.rules, "for_less", False) else ())}
        attempts = {
            action: (lambda on, action=action: on.move(player, action, action in named and most, True, turn=turn))
            for action in ALL_MOVES
        }
        attempts["bet"] = lambda on: on.bet(player, most)
        for action, attempt in attempts.items():
            if action in you["actions"]:
                attempt(self.twin())
            else:
                with pytest.raises(ServiceError):  # and the felt checks that nothing changed
                    attempt(felt)
        beyond = str(Decimal(most) + Decimal("0.01"))
        for action in {"bet", *named} & set(you["actions"]):
            with pytest.raises(ServiceError):
                felt.bet(player, beyond) if action == "bet" else felt.move(player, action, beyond, True, turn=turn)

    def twin(self):
        twin = copy.copy(self.felt)
        twin.state, twin.shoes = pickle.loads(pickle.dumps((twin.state, twin.shoes)))  # deepcopy is far slower
        twin.bankrolls = twin.bankrolls.copy()
        twin.log, twin.bankroll_transfers, twin.payments, twin.stakings, twin.rounds = [], [], [], [], {}
        return twin

    def everything_ends_by_itself(self):
        for _ in range(500):
            if (due := flow.wake_at(self.felt.state)) is None:
                break
            self.felt.wait(max(0, due - self.felt.now) / 1000)  # a shorter idle_seconds can make it overdue
        self.check()
        assert (due, self.felt.state.in_round, self.felt.state.queue) == (None, False, [])
        self.felt.configure(status="closed")
        self.check()
        assert self.felt.state.everyone == []


def machine(variant, seen):
    class Table(RuleBasedStateMachine):
        watch = None

        @initialize(rules=rules_of(variant), seed=st.integers(0, 999), seated=st.integers(1, 8))
        def open(self, rules, seed, seated):
            chance = random.Random(seed)
            # Pairs and aces are too rare in a shoe to bring up the corners often.
            self.felt = Felt(variant=variant, seed=seed)
            if seed % 2:
                self.felt.state.script = "".join(
                    chance.choices(["AS", "AH", "8D", "8C", "KD", "2C", "3H", "QH"], k=200)
                )
            self.watch = Watch(self.felt)
            if seed % 2:
                self.watch.no_card_is_dealt_twice = lambda: None
            self.change_rules(rules)
            self.join(9, "300", None, dealer=True)
            for player in PLAYERS[:seated]:
                self.join(player, chance.choice(["7.77", "20", "300"]), None, dealer=False)
            self.leave_in_mid_round(seed)
            self.play_on(seed)

        @rule(player=players, buy_in=st.none() | amounts, seat=st.none() | st.integers(1, 4), dealer=st.booleans())
        def join(self, player, buy_in, seat, dealer):
            with suppress(ServiceError):
                self.felt.join(player, buy_in, seat, dealer=dealer and self.felt.variant.player_deals)

        @rule(player=players)
        def leave(self, player):
            with suppress(ServiceError):
                self.felt.leave(player)

        @rule(seed=st.integers(0, 9999))
        def leave_in_mid_round(self, seed):
            self.play(seed, 8)
            if seats := self.felt.state.everyone:
                self.felt.leave(random.Random(seed).choice(seats).player)

        @rule(player=players, amount=amounts)
        def top_up(self, player, amount):
            with suppress(ServiceError):
                self.felt.top_up(player, amount)

        @rule(seconds=st.sampled_from([0.5, 5, 20]))
        def wait(self, seconds):
            self.felt.wait(seconds)

        @rule(rules=rules_of(variant))
        def change_rules(self, rules):
            with suppress(ServiceError):
                self.felt.configure(rules=rules)

        @rule(what=st.sampled_from(["open", "open", "open", "paused", "closed", "void", "shoe"]))
        def manage(self, what):
            with suppress(ServiceError):
                if what in ("void", "shoe"):
                    self.felt.run(management.void if what == "void" else management.order_new_shoe)
                else:
                    self.felt.configure(status=what)

        @rule(seed=st.integers(0, 9999), steps=st.integers(1, 25))
        def play(self, seed, steps):
            chance = random.Random(seed)
            for _ in range(steps):
                offers = {seat.player: self.felt.view(seat.player)["you"] for seat in self.felt.state.everyone}
                if not (able := [player for player, you in offers.items() if you["actions"]]):
                    return
                player = chance.choice(able)
                self.watch.offers_are_exact(chance.choice([player, chance.choice(PLAYERS)]))
                actions, most = offers[player]["actions"], Decimal(offers[player]["max_bet"])
                action = chance.choice([*actions, *["split"] * 5 * ("split" in actions)])
                if action == "bet":
                    self.bet(player, most, chance)
                else:
                    amount = (
                        chance.choice([most, "0.01"]) if most and action in ("buy", "double", "insurance") else None
                    )
                    self.felt.move(player, action, amount, take=chance.random() < 0.5, turn=self.felt.turn_id())
                self.watch.check()

        def bet(self, player, most, chance):
            rules = self.felt.state.rules
            amount = chance.choice([most, rules.min_bet, min(most, Decimal("5.55")), "max"])
            side = {name: chance.choice(["0.01", "1"]) for name in rules.side_bet_limits() if chance.random() < 0.6}
            try:
                self.felt.bet(player, amount, side, boxes=chance.randint(1, rules.max_boxes()))
            except ServiceError:
                self.felt.bet(player, amount)
            if chance.random() < 0.1:
                with suppress(ServiceError):
                    self.felt.take_back(player)

        @rule(seed=st.integers(0, 9999))
        def play_on(self, seed):
            """Most random steps bring a table to a halt, so this one gets it going again."""
            self.manage("open")
            self.join(9, None, None, dealer=True)
            self.join(1 + seed % 8, None, None, dealer=False)
            self.play(seed, 25)

        @invariant()
        def holds(self):
            self.watch.check()

        def teardown(self):
            if self.watch:
                self.watch.everything_ends_by_itself()
                seen.update(event.get("action") or event["type"] for event in self.felt.events())

    return Table


@pytest.mark.parametrize("variant", list(VARIANTS))
def test_whatever_is_done_to_a_table(variant):
    seen = Counter()
    chosen = settings(
        max_examples=40, stateful_step_count=25, derandomize=True, database=None, deadline=None,
        suppress_health_check=list(HealthCheck), phases=[Phase.generate],  # shrinking would take minutes
    )  # fmt: skip
    run_state_machine_as_test(machine(variant, seen), settings=chosen)
    assert seen["settled"] > 50
    moves = VARIANTS[variant].moves.keys() - FIXED[variant]
    assert {*moves, "timeout", "queued", "leaving", "bet_returned", "new_shoe"} <= set(seen)
    assert seen["side_bet"] > 50 or "side_bets" not in VARIANTS[variant].rule_fields


def test_seven_seats_splitting_one_deck_until_it_runs_dry():
    splits = {"max_hands": 8, "resplit_aces": True, "hit_split_aces": True}
    felt = Felt(decks=1, penetration=0.9, hole_card=False, min_bet="0.01", **splits)
    watch = Watch(felt)
    for player in range(1, 8):
        felt.join(player, "100")
    for _ in range(30):
        for player in range(1, 8):
            felt.bet(player, "0.10")
        while turn := felt.view()["turn"]:
            felt.move(turn["seat"], "split" if "split" in felt.actions(turn["seat"]) else "hit")
            watch.check()
    assert list(felt.shoes.revealed.values()).count(52) >= 10
    assert len(felt.events("split")) >= 10
    watch.everything_ends_by_itself()
