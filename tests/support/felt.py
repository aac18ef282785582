"""A table in memory, for tests of the engine. Players are numbered, and player N usually sits in seat N."""

import hashlib
from collections import defaultdict

import msgspec
import pytest

from blackjack_api.values.errors import ServiceError
from blackjack_api.values.money import parse_money
from tables.engine import commands, flow, inheritance, management, seating, tournament
from tables.engine.flow import advance
from tables.engine.shoe import new_shoe
from tables.engine.shuffle import commit_to, shuffle
from tables.engine.state import Contest, Inheritance, Membership, QueueEntry, Standing, State
from tables.engine.variant import GameStep, Move
from tables.engine.variants import VARIANTS
from tables.play.presenters.table_view import event_view, table_view
from tables.play.store.states import LoggedEvent, Snapshot, new_events

START = 1_800_000_000_000
BANKROLL = 100_000_00
DEALER = 99  # the player who takes the dealer's seat


class SeededShoes:
    def __init__(self, seed):
        self.seed, self.shuffled, self.revealed, self.committed = seed, {}, {}, []
        self.restored = {}  # when, by the shoe's number
        self._replaced = defaultdict(str)

    def server_seed(self, number):
        return hashlib.sha256(f"{self.seed}/{number}{self._replaced[number]}".encode()).digest()

    def commit_to_seed(self, number):
        self.committed.append(number)
        return commit_to(self.server_seed(number))

    def replace_seed(self, number, now):
        assert number not in self.shuffled
        self._replaced[number] += "+"
        self.note_restore(number, now)
        return commit_to(self.server_seed(number))

    def note_restore(self, number, now):
        self.restored[number] = now

    def shuffle(self, number, decks, client_seed, deck):
        assert number not in self.shuffled
        self.shuffled[number] = shuffle(self.server_seed(number), client_seed, decks, deck)

    def cards(self, number, commitment):
        assert commitment == commit_to(self.server_seed(number))
        return self.shuffled[number]

    def reveal(self, number, dealt):
        assert number not in self.revealed
        self.revealed[number] = dealt


class Felt:
    def __init__(
        self, script="", *, variant="blackjack", seed=0, practice=False, hot_seat=(), dealer=None, buy_in=None, **rules
    ):
        """`hot_seat` names the players of a hot-seat game, and `dealer` and `buy_in` are for such a game only."""
        self.variant, self.shoes, self.now = VARIANTS[variant], SeededShoes(seed), START
        if dealer:
            hot_seat = management.without_dealer(self.variant, hot_seat, dealer)
        table_rules = management.opening_rules(self.variant, rules, hot_seat, dealer or management.HOT_SEAT_DEALER)
        shoe = new_shoe(table_rules, 1, self.shoes.commit_to_seed(1), self.shoes.commit_to_seed(2))
        self.state = State(id="felt", name="Felt", rules=table_rules, shoe=shoe, script="".join(script.split()))
        self.state.practice, self.state.hot_seat = practice or bool(hot_seat), bool(hot_seat)
        self.bankrolls = defaultdict(lambda: BANKROLL)
        self.log, self.bankroll_transfers, self.payments, self.stakings, self.rounds = [], [], [], [], {}
        if hot_seat:
            stake = None if buy_in is None else parse_money(buy_in)
            self.run(lambda game: (management.seat_hot_seat_players(game, 1, hot_seat, dealer, stake), advance(game)))
        else:
            self.run(advance)

    def run(self, command, *arguments, **options):
        """As the service does it: catch up, run the command, and keep what was overdue even after a refusal."""
        if self.state.solo:
            self.state.bankrolls = {self.state.owner: self.bankrolls[self.state.owner]}
        game = GameStep(self.variant, self.state, self.now, self.shoes, self.bankrolls.__getitem__)
        flow.apply_overdue(game)
        before = msgspec.json.encode(self.state), len(game.events), len(game.bankroll_transfers), len(game.stakings)
        try:
            command(game, *arguments, **options)
        except ServiceError:
            assert (
                msgspec.json.encode(self.state),
                len(game.events),
                len(game.bankroll_transfers),
                len(game.stakings),
            ) == before
            raise
        finally:
            self._keep(game)

    def _keep(self, game):
        self.variant = game.variant
        self.log += msgspec.json.decode(msgspec.json.encode(new_events(game)), type=list[LoggedEvent])
        for exchange in game.bankroll_transfers:
            self.bankrolls[exchange.player] -= exchange.amount
        self.bankroll_transfers += game.bankroll_transfers
        self.payments += game.payments
        self.stakings += game.stakings
        self.rounds |= game.rounds
        # Through JSON, as between requests: nothing may depend on objects being shared.
        self.state = msgspec.json.decode(msgspec.json.encode(self.state), type=State[self.variant.rules_type])

    def join(self, player, buy_in="1000", seat=None, invite=None, **options):
        cents = None if buy_in is None else parse_money(buy_in)
        self.run(commands.join, QueueEntry(player, f"p{player}", cents, **options), seat, invite)

    def bet(self, player, amount="100", side=None, **options):
        side = {name: parse_money(each) for name, each in (side or {}).items()}
        self.run(commands.bet, player, amount if amount == "max" else parse_money(amount), side=side, **options)

    def take_back(self, player, **options):
        self.run(commands.take_back, player, **options)

    def deal(self, players=1, bet="100", stake="1000"):
        """Seat players 1 to N, and have each bet."""
        for player in range(1, players + 1):
            self.join(player, stake)
        for player in range(1, players + 1):
            self.bet(player, bet)
        return self

    def move(self, player, action, amount=None, take=False, **options):
        cents = parse_money(amount) if amount else int(action == "buy")
        self.run(commands.play, player, Move(action, cents, take), **options)

    def turn_id(self):
        return self.state.turn and self.state.turn.id

    def moves(self, actions, player=1):
        for action in actions.split():
            self.move(player, action)
        return self

    def leave(self, player, **options):
        self.run(commands.leave, player, **options)

    def top_up(self, player, amount, **options):
        self.run(commands.top_up, player, parse_money(amount), **options)

    def configure(self, **changes):
        self.run(management.configure, **changes)

    def wait(self, seconds):
        self.now += round(1000 * seconds)
        self.run(lambda game: None)

    def view(self, player=None):
        return msgspec.json.decode(
            msgspec.json.encode(table_view(Snapshot(self.variant, self.state, self.now), player))
        )

    def events(self, *types, viewer=None, after=0):
        shown = [event_view(event, viewer) for event in self.log[after:]]
        return [event for event in shown if not types or event["type"] in types]

    def actions(self, player=1):
        return self.view(player)["you"]["actions"]

    def seat(self, number=1, viewer=None):
        return next(seat for seat in self.view(viewer)["seats"] if seat["seat"] == number)

    def seated(self):
        return {seat["seat"]: seat["player"] for seat in self.view()["seats"]}

    def hands(self, number=1):
        """Each hand as "cards outcome net", or "cards status" while it is open."""
        return [
            " ".join(
                [
                    *(card or "??" for card in hand["cards"]),
                    *filter(None, [hand["outcome"] or hand["status"], hand["net"]]),
                ]
            )
            for hand in self.seat(number)["hands"]
        ]

    def dealer(self):
        return " ".join(card or "??" for card in self.view()["dealer"]["cards"])


OWNER, INVITE = 1, "secret"


def original(variant="blackjack", *, id="classic", name="Classic", status="open", **rules):
    game = VARIANTS[variant]
    return inheritance.ParentTable(id, name, game, status, management.opening_rules(game, rules))


def _follower(script, rules, copy_number=0, **kind):
    felt = Felt(script)
    for name, value in (kind | {"inheritance": Inheritance("classic", copy_number=copy_number)}).items():
        setattr(felt.state, name, value)
    felt.run(inheritance.follow, original(**rules))
    return felt


def solo_felt(script="", **rules):
    felt = _follower(script, rules, solo=True, owner=OWNER)
    felt.run(seating.sit, QueueEntry(OWNER, f"p{OWNER}"), 1, 0)
    return felt


def private_felt(script="", **rules):
    return _follower(script, rules, membership=Membership(INVITE), owner=OWNER)


def copy_felt(script="", **rules):
    return _follower(script, rules, copy_number=2)


def tournament_felt(
    script="",
    *,
    players=3,
    advance=0,
    hands=5,
    chips=100,
    format="knockout",
    lot=None,
    variant="blackjack",
    seed=0,
    **rules,
):
    """A tournament's table with player N in seat N. `lot` is the order of the players that breaks the last tie."""
    felt = Felt(script, variant=variant, seed=seed, practice=True, **{"min_bet": "10", "turn_seconds": 20} | rules)
    clocks = dict.fromkeys(("bet_seconds", "idle_rounds", "idle_seconds", *["turn_seconds"] * (format == "race")))
    felt.state.rules = msgspec.structs.replace(felt.state.rules, **clocks)
    standings = [Standing(player, player, 100 * chips) for player in lot or range(1, players + 1)]
    felt.state.tournament = contest = Contest("cup", format, 1, hands, advance, 100 * chips, standings)
    entries = [QueueEntry(player, f"p{player}") for player in range(1, players + 1)]
    felt.run(lambda game: (tournament.seat_players(game, contest, entries), flow.advance(game)))
    return felt


def refused(code, match=None):
    return pytest.raises(ServiceError, match=match, check=lambda error: error.code == code)
