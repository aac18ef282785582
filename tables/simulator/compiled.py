"""The simulator's inner loop, which `native` compiles. It knows the order of a round; all rules come from `lookups`."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from tables.engine.cards import DECK
from tables.engine.shoe import RESERVE
from tables.engine.side_bets.catalog import TWO_CARDS, UP_CARD, WHOLE_HAND
from tables.simulator.lookups.dealer import NATURAL, DealerLookup
from tables.simulator.lookups.hands import HandLookup
from tables.simulator.lookups.learner import INSURANCE_OFFER
from tables.simulator.lookups.moves import BY_COUNT, DOUBLE, FURTHEST_COUNT, SPLIT, STAND, SURRENDER, MoveLookup
from tables.simulator.lookups.side_bets import SideBetLookup
from tables.simulator.native import not_inlined
from tables.simulator.plan import BET
from tables.simulator.results import Results

Numbers = NDArray[np.uint16]
KINDS_OF_CARD = len(DECK)


class ShoeCounters(Protocol):
    """A NumPy record of the type `SHOE_STATE`."""

    random: np.uint64  # the state of the random generator
    position: int
    running: int  # the running count in halves, of all cards that this shoe has dealt, including hidden ones
    dealt: int  # cards dealt in this round
    from_earlier_shoes: int  # how many of those came from an earlier shoe, which ran out in mid-round
    passed_over: int  # cards that this shoe has burnt or skipped, which nobody counts
    skips: int  # the number of cards still to skip; while it is 0, `to_skip` is out of date
    all_face_up: int  # the turns of this round are over
    unchecked_until: int  # the position from which each draw must check for the end of the shoe and for skips


SHOE_STATE = np.dtype(
    [(name, np.int64 if kind is int else kind) for name, kind in ShoeCounters.__annotations__.items()], align=True
)


class CompiledShoe(NamedTuple):
    state: ShoeCounters
    cards: Numbers
    on_table: Numbers  # this round's cards, in the order of the deal
    is_hidden: NDArray[np.bool_]  # [index in `on_table`] -> whether the card is face down until the turns are over
    copies: NDArray[np.int64]  # [card] -> copies in a full shoe
    to_skip: NDArray[np.int32]  # [card] -> copies that lay face up when this shoe was opened in mid-round
    tags: NDArray[np.int32]  # [card] -> the halves that it adds to the running count
    start_count: int  # in halves
    is_balanced: bool
    burn: int  # cards discarded after each shuffle
    cut: int  # the position of the cut card


class Game(NamedTuple):
    hands: HandLookup
    dealer: DealerLookup
    moves: MoveLookup
    side_bets: SideBetLookup
    sides_from: int  # the lowest count at which side bets are placed
    seats: int
    boxes: int  # of each seat
    has_hole_card: bool
    is_face_down: bool  # whether each box's first two cards are dealt face down


class Workspace(NamedTuple):
    """Preallocated arrays for the hands of a round. A `spot` is the number of a box across the whole table."""

    opening: Numbers  # [spot] -> the situation of its hand after the deal
    insured: NDArray[np.bool_]  # [seat] -> whether it took insurance
    waiting: Numbers  # a stack of split hands still to be played; each row is (situation, first card)
    finished: Numbers  # the hands that are played out; each row is (situation, seat, box)


class Answers(NamedTuple):
    """The decisions of a round in which a learner plays, in place of the strategies. See `compiled_episodes`."""

    moves: NDArray[np.uint8]  # [decision] -> the code of the move; insurance is declined with STAND
    progress: NDArray[np.int64]  # by the indices below
    is_asked: NDArray[np.bool_]  # [situation] -> whether the learner decides


# How many decisions have an answer, and how many the round has met. Then the first without: its situation and count.
ANSWERED, ASKED, OPEN_SITUATION, OPEN_COUNT = range(PROGRESS_SIZE := 4)


def _random_below(state: ShoeCounters, limit: int) -> np.uint64:
    """Return a random number below `limit`, from the SplitMix64 generator of Steele, Lea and Flood."""
    state.random += np.uint64(0x9E3779B97F4A7C15)
    bits = (state.random ^ (state.random >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return ((bits >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32)


def next_card(state: ShoeCounters, cards: Numbers) -> int:
    """Draw a card by one step of a Fisher-Yates shuffle, so that only the dealt part of a shoe is shuffled."""
    place = np.uint64(state.position)
    other = place + _random_below(state, len(cards) - state.position)
    card: int = cards[other]
    cards[other] = cards[place]
    cards[place] = card
    state.position += 1
    return card


def _start_shoe(shoe: CompiledShoe) -> None:
    shoe.state.position, shoe.state.running, shoe.state.passed_over = 0, shoe.start_count, shoe.burn
    for _ in range(shoe.burn):
        next_card(shoe.state, shoe.cards)


def _lies_face_down(shoe: CompiledShoe, place: int) -> bool:
    is_hidden: bool = shoe.is_hidden[place]
    return is_hidden and not shoe.state.all_face_up


def _open_next_shoe(shoe: CompiledShoe, reserve: int) -> None:
    """Open the next shoe in mid-round. It skips the cards that lie face up, if that leaves it enough."""
    state = shoe.state
    _start_shoe(shoe)
    state.from_earlier_shoes, state.unchecked_until, state.skips = state.dealt, 0, 0
    for kind in range(KINDS_OF_CARD):
        shoe.to_skip[kind] = 0
    for place in range(state.dealt):
        card = shoe.on_table[place]
        if not _lies_face_down(shoe, place) and shoe.to_skip[card] < shoe.copies[card]:
            shoe.to_skip[card] += 1
            state.skips += 1
    if len(shoe.cards) - state.skips <= reserve + shoe.burn:
        state.skips = 0


@not_inlined
def _next_card_checked(shoe: CompiledShoe) -> int:
    """Draw as the engine's `draw` does, near the end of a shoe or from one that was opened in mid-round."""
    state, reserve = shoe.state, 0
    for place in range(state.dealt + 1):  # the card to come may be the first that is hidden
        reserve = RESERVE if _lies_face_down(shoe, place) else reserve
    if len(shoe.cards) - state.position - state.skips <= reserve:
        _open_next_shoe(shoe, reserve)
    while True:
        card = next_card(state, shoe.cards)
        if not (state.skips and shoe.to_skip[card]):
            return card
        shoe.to_skip[card] -= 1
        state.skips -= 1
        state.passed_over += 1


def _draw(shoe: CompiledShoe) -> int:
    state = shoe.state
    card = next_card(state, shoe.cards) if state.position < state.unchecked_until else _next_card_checked(shoe)
    state.running += shoe.tags[card]
    shoe.on_table[np.uint64(state.dealt)] = card
    state.dealt += 1
    return card


def card_count(shoe: CompiledShoe, running: int, hidden: int) -> int:
    """Return the true or running count. `hidden` of this shoe's cards lie face down; `running` leaves them out."""
    unseen = len(shoe.cards) - shoe.state.position + shoe.state.passed_over + hidden
    return 26 * running // max(unseen, 1) if shoe.is_balanced else running // 2


def _count_index(shoe: CompiledShoe, game: Game, work: Workspace, seat: int) -> int:
    """Return the count as a seat sees it now, clamped and offset to index `by_count` and `insures`."""
    running, hidden, spots = shoe.state.running, 0, len(work.opening)
    hole = 2 * spots + 1
    for place in range(max(shoe.state.from_earlier_shoes, 0 if game.is_face_down else hole), hole + 1):
        if shoe.is_hidden[place] and (place == hole or place % (spots + 1) // game.boxes != seat):
            running, hidden = running - shoe.tags[shoe.on_table[place]], hidden + 1
    return FURTHEST_COUNT + min(max(card_count(shoe, running, hidden), -FURTHEST_COUNT), FURTHEST_COUNT)


def _ask(shoe: CompiledShoe, game: Game, work: Workspace, answers: Answers, situation: int) -> int:
    """Return the learner's move. Once the answers run out, note the first open decision, and stand from there on."""
    progress, move = answers.progress, STAND
    if answers.is_asked[situation]:
        if progress[ASKED] < progress[ANSWERED]:
            move = answers.moves[progress[ASKED]]
        elif progress[ASKED] == progress[ANSWERED]:
            progress[OPEN_SITUATION] = situation
            progress[OPEN_COUNT] = _count_index(shoe, game, work, 0) - FURTHEST_COUNT
        progress[ASKED] += 1
    return move


def _mark_hidden(shoe: CompiledShoe, game: Game, work: Workspace, spot: int, situation: int) -> None:
    """Record whether a box's first two cards lie face down, now that its hand is in this situation."""
    if game.is_face_down:
        shoe.is_hidden[spot] = shoe.is_hidden[len(work.opening) + 1 + spot] = game.hands.lies_face_down[situation]


def _play_box(
    shoe: CompiledShoe,
    game: Game,
    work: Workspace,
    answers: Answers | None,
    showing: int,
    seat: int,
    box: int,
    finished: int,
) -> tuple[int, int]:
    """Play a box and its splits. Return the new number of `finished` hands, and the box's three-card bonuses."""
    hands, moves, spot = game.hands, game.moves, seat * game.boxes + box
    strategy, situation = moves.strategy_index[seat], work.opening[spot]
    first = shoe.on_table[spot]
    second = latest = shoe.on_table[len(work.opening) + 1 + spot]
    hands_in_box, waiting, bonus = 1, 0, 0
    while True:
        situation = hands.as_pair[situation] if hands.may_split[hands_in_box, first, second] else situation
        while True:
            if answers is None:  # decided when the code is compiled
                move = moves.move[strategy, showing, situation]
            else:
                move = _ask(shoe, game, work, answers, situation)
            if move >= BY_COUNT:
                move = moves.by_count[move - BY_COUNT, _count_index(shoe, game, work, seat)]
            if move > DOUBLE:
                break
            situation = hands.after_double[situation] if move == DOUBLE else situation
            _mark_hidden(shoe, game, work, spot, situation)
            latest = _draw(shoe)
            situation = hands.after_card[situation, latest]
        if move == SPLIT:
            work.waiting[waiting, 0], work.waiting[waiting, 1] = hands.second_split_hand[situation], second
            hands_in_box, waiting, situation = hands_in_box + 1, waiting + 1, hands.first_split_hand[situation]
            _mark_hidden(shoe, game, work, spot, situation)
        else:
            situation = hands.after_surrender[situation] if move == SURRENDER else situation
            if hands.bonus_units[situation]:
                bonus += hands.bonus_units[situation] * hands.three_card_bonus[first, second, latest]
            work.finished[finished, 0], work.finished[finished, 1], work.finished[finished, 2] = situation, seat, box
            _mark_hidden(shoe, game, work, spot, situation)
            finished += 1
            if not waiting:
                return finished, bonus
            waiting -= 1
            situation, first = work.waiting[waiting, 0], work.waiting[waiting, 1]
        second = _draw(shoe)
        situation = hands.after_card[situation, second]


def _needed_by_side_bets(shoe: CompiledShoe, sides: SideBetLookup, spots: int) -> int:
    needed = UP_CARD
    for bet in range(len(sides.dealer_cards_needed)):
        for spot in range(spots):
            needed = max(needed, sides.dealer_cards_needed[bet, shoe.on_table[spot], shoe.on_table[spots + 1 + spot]])
    return needed


def _pay_side_bets(
    shoe: CompiledShoe, game: Game, hole_card: int, dealer_hand: int, results: Results, round_: int
) -> None:
    sides, spots = game.side_bets, game.seats * game.boxes
    up_card = shoe.on_table[spots]
    two_cards, whole_hand = sides.two_card_case[up_card, hole_card], sides.final_hand_case[dealer_hand]
    for bet in range(len(sides.dealer_cards_needed)):
        for spot in range(spots):
            first, second = shoe.on_table[spot], shoe.on_table[spots + 1 + spot]
            needed = sides.dealer_cards_needed[bet, first, second]
            case = up_card if needed == UP_CARD else two_cards if needed == TWO_CARDS else whole_hand
            results.side_nets[bet, spot // game.boxes, round_] += sides.pays[bet, first, second, case]


def play_round(
    shoe: CompiledShoe, game: Game, work: Workspace, answers: Answers | None, results: Results, round_: int
) -> None:
    state, hands, dealer, spots = shoe.state, game.hands, game.dealer, len(work.opening)
    if state.position >= shoe.cut:
        _start_shoe(shoe)
    state.dealt, state.from_earlier_shoes, state.skips, state.all_face_up = 0, 0, 0, False
    state.unchecked_until = len(shoe.cards) - RESERVE
    count = results.counts[round_] = card_count(shoe, state.running, 0)
    bets_sides = len(game.side_bets.dealer_cards_needed) > 0 and count >= game.sides_from

    for spot in range(spots):
        _mark_hidden(shoe, game, work, spot, 0)
    for _ in range(2 * spots + 1 + game.has_hole_card):
        _draw(shoe)
    for spot in range(spots):
        one_card = hands.after_card[0, shoe.on_table[spot]]
        work.opening[spot] = hands.after_card[one_card, shoe.on_table[spots + 1 + spot]]
        _mark_hidden(shoe, game, work, spot, work.opening[spot])
    up_card, hole_card = shoe.on_table[spots], shoe.on_table[2 * spots + game.has_hole_card]
    dealer_hand = dealer.after_card[0, up_card]
    if game.has_hole_card:
        dealer_hand = dealer.after_card[dealer_hand, hole_card]

    needed = _needed_by_side_bets(shoe, game.side_bets, spots) if bets_sides else UP_CARD
    may_insure = game.moves.insures_against[up_card]
    if may_insure:
        for seat in range(game.seats):
            if answers is None:
                work.insured[seat] = game.moves.insures[_count_index(shoe, game, work, seat)]
            else:
                work.insured[seat] = _ask(shoe, game, work, answers, INSURANCE_OFFER) != STAND
            needed = max(needed, TWO_CARDS if work.insured[seat] else UP_CARD)

    finished, showing = 0, game.moves.showing_index[up_card, hole_card]
    for seat in range(game.seats):
        for box in range(game.boxes):
            if dealer.result[dealer_hand] == NATURAL:
                net = hands.net[work.opening[seat * game.boxes + box], NATURAL]
            else:
                finished, net = _play_box(shoe, game, work, answers, showing, seat, box, finished)
            results.box_nets[seat, box, round_] = net

    state.all_face_up = True
    for hand in range(finished):
        needed = max(needed, hands.dealer_cards_needed[work.finished[hand, 0]])
    if not game.has_hole_card and needed >= TWO_CARDS:
        hole_card = _draw(shoe)
        dealer_hand = dealer.after_card[dealer_hand, hole_card]
    while (needed == WHOLE_HAND) & dealer.draws[dealer_hand]:
        dealer_hand = dealer.after_card[dealer_hand, _draw(shoe)]

    result = dealer.result[dealer_hand]
    for hand in range(finished):
        net = hands.net[work.finished[hand, 0], result]
        results.box_nets[work.finished[hand, 1], work.finished[hand, 2], round_] += net
    if may_insure:
        for seat in range(game.seats):
            for box in range(game.boxes if work.insured[seat] else 0):
                results.box_nets[seat, box, round_] += BET if result == NATURAL else -BET // 2
    if bets_sides:
        _pay_side_bets(shoe, game, hole_card, dealer_hand, results, round_)


def play_rounds(shoe: CompiledShoe, game: Game, work: Workspace, results: Results) -> None:
    """Play rounds until `results` is full."""
    for round_ in range(len(results.counts)):
        play_round(shoe, game, work, None, results, round_)
