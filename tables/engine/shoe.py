"""Drawing cards, and replacing the shoe.

The shoe is several decks shuffled together. It lasts from round to round until the share `penetration` of it is dealt.
A table may also have a script: cards that were chosen in advance, and are dealt first.
"""

from collections import Counter
from typing import Any

from msgspec import UNSET

from blackjack_api.values import events
from tables.engine.rules import TableRules
from tables.engine.state import Hand, ShoeState, State
from tables.engine.variant import GameStep, Variant

# While a card lies face down, its shoe keeps this many undealt, so that it is one of at least ten unseen cards.
RESERVE = 9
_CARDS_A_HAND = 3  # a little more than the average
_FLOAT_ERROR = 5e-7  # so that a share which comes to a whole card is not taken for slightly more


def new_shoe(rules: TableRules, number: int, commitment: str, next_commitment: str) -> ShoeState:
    return ShoeState(number, rules.decks, commitment, next_commitment, deck_size=len(rules.deck()))


def cards_for_a_round(variant: Variant[Any], rules: TableRules, players: int) -> int:
    """Return the fewest cards with which a shoe starts a round, so that it seldom reaches its reserve in mid-round."""
    return _CARDS_A_HAND * (players * rules.max_boxes() + 1) + RESERVE if variant.hides_cards(rules) else 0


def _hands(state: State[Any]) -> list[Hand]:
    return [*(hand for seat in state.seats for hand in seat.hands), state.dealer_hand]


def draw(game: GameStep[Any], face_down: bool = False) -> tuple[str, int | None, int | None]:
    """Take the next card, and return it with its shoe's number and its position there (both None for a script's)."""
    state = game.state
    if state.script:
        card, state.script = state.script[:2], state.script[2:]
        return card, None, None
    shoe = state.shoe
    left = shoe.deck_size * shoe.decks - shoe.position - len(shoe.skip)
    if shoe.shuffled and left <= RESERVE:
        reserve = RESERVE if face_down or any(hand.hidden for hand in _hands(state)) else 0
        if left <= reserve:
            _take_over_in_mid_round(game, reserve)
            shoe = state.shoe
    if not shoe.shuffled:
        _shuffle(game)
    while True:
        position = shoe.position
        card = game.shoes.cards(shoe.number, shoe.commitment)[position]
        shoe.position = position + 1
        if card not in shoe.skip:
            return card, shoe.number, position
        shoe.skip.remove(card)


def replace_shoe_if_due(game: GameStep[Any]) -> None:
    """Between rounds, reveal the seeds of the shoes that ran out, and replace the current shoe if that is due."""
    state = game.state
    shoe, rules = state.shoe, state.rules
    for number in state.dry_shoes:
        game.shoes.reveal(number, state.dealt_by_dry_shoes.get(number))
    at_the_cut = shoe.position >= rules.penetration * shoe.size - _FLOAT_ERROR or state.policies.dealing.fresh_shoe
    is_low = shoe.size - shoe.position < cards_for_a_round(game.variant, rules, len(state.seats))
    # A closed table's shoe is retired too, or its last rounds could not be checked.
    due = at_the_cut or is_low or state.new_shoe_wanted or state.status == "closed"
    state.dry_shoes, state.dealt_by_dry_shoes, shoe.skip, state.new_shoe_wanted = [], {}, [], False
    is_unfit = (shoe.decks, shoe.deck_size) != (rules.decks, len(rules.deck()))
    if shoe.shuffled and (due or is_unfit):
        game.shoes.reveal(shoe.number, shoe.position)
        _open_next(game)
    elif is_unfit:
        shoe.decks, shoe.deck_size = rules.decks, len(rules.deck())
        game.emit(events.ShoeChanged(shoe.view()))


def _shuffle(game: GameStep[Any]) -> None:
    shoe = game.state.shoe
    client_seed = "|".join(seat.client_seed for seat in game.state.everyone if seat.client_seed)
    game.shoes.shuffle(shoe.number, shoe.decks, client_seed, game.state.rules.deck())
    shoe.shuffled, shoe.position = True, game.state.rules.cards_burnt()
    game.emit(events.Shuffled(shoe.number, shoe.decks, shoe.commitment, client_seed, shoe.position or UNSET))


def _open_next(game: GameStep[Any]) -> None:
    state, old = game.state, game.state.shoe
    state.shoe = new_shoe(state.rules, old.number + 1, old.next_commitment, game.shoes.commit_to_seed(old.number + 2))
    game.emit(events.ShoeChanged(state.shoe.view()))


def _take_over_in_mid_round(game: GameStep[Any], reserve: int) -> None:
    """Open the next shoe in mid-round. It skips the cards that lie face up, if that leaves it enough.

    It must not skip a hidden card: each card that it dealt would then rule out one that the hidden card could be.
    """
    state, rules = game.state, game.state.rules
    state.dry_shoes.append(state.shoe.number)
    state.dealt_by_dry_shoes[state.shoe.number] = state.shoe.position
    _open_next(game)
    face_up = Counter(card for hand in _hands(state) for card in hand.visible_cards() if card)
    in_shoe = Counter(rules.deck() * state.shoe.decks)
    if (in_shoe - face_up).total() > reserve + rules.cards_burnt():
        state.shoe.skip = list((face_up & in_shoe).elements())
