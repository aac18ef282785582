"""Computes the exact house edge of any strategy, for a fresh shoe and flat bets. `tables.odds` covers only best play.

It walks the arrays of `lookups` with NumPy. Every order of a set of cards is as likely as any other, so it is
enough to know which sets a hand can end with, and in how many orders.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tables.engine.cards import DECK, VALUE
from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.dealer import Shown, dealer_showing, natural_chance
from tables.odds.draws import ACE, CARD, Counts, Draws, Floats, next_card, without
from tables.odds.rules import OddsRules
from tables.odds.strategy import Strategy
from tables.simulator.lookups.dealer import NATURAL, VALUE_INDEX
from tables.simulator.lookups.hands import hand_lookup
from tables.simulator.lookups.moves import DOUBLE, SPLIT, SURRENDER, dealer_showings, move_lookup
from tables.simulator.lookups.situations import ONE_OF_EACH, Situations
from tables.simulator.plan import BET, Plan

_MORE_THAN_HELD = 31 // np.arange(1, 11) + 2  # [value] -> more copies than any hand can hold
_DIGITS = np.cumprod(_MORE_THAN_HELD) // _MORE_THAN_HELD  # place values that pack a set of cards into one number
_SETS = int(_MORE_THAN_HELD.prod())


class _Hands(NamedTuple):
    situations: Counts
    drawn: Counts  # [hand, value] -> cards of that value
    orders: Floats  # [hand] -> the number of orders in which its cards can come


class _Game:
    """The lookups, indexed by a card's value. Whatever depends on ranks or suits is averaged over the shoe."""

    def __init__(self, rules: BlackjackRules) -> None:
        self.rules, self.situations, self.dealer_rules = rules, Situations(rules), OddsRules.of(rules).dealer
        self.hands = hand_lookup(self.situations)
        self.after_value = self.hands.after_card[:, [DECK.index(card) for card in ONE_OF_EACH]].astype(np.int64)
        self.totals = np.array([hand.total for hand in self.situations.all])
        self.stakes = np.array([(hand.player_stake, hand.house_stake) for hand in self.situations.all]).T
        self._copies = copies = rules.decks * np.array([rules.deck().count(card) for card in DECK])
        self.shoe = copies @ CARD[VALUE_INDEX]
        alike = np.eye(len(DECK))
        threes = (copies[:, None] * (copies - alike))[:, :, None] * (copies - alike[:, None] - alike[None])
        self.bonus = _by_value(threes * self.hands.three_card_bonus) / _by_value(threes).clip(1)

    def most_hands(self, value: int) -> int:
        """Return the most hands that a pair of this value can become, or 1 if it cannot be split."""
        return 1 + int(self.hands.may_split[:, value == VALUE_INDEX].any(axis=(1, 2)).sum())

    def all_match(self, value: int, most: int) -> Floats:
        """Return the chances that 2, 3, ... `most` cards of a value all pair; tens of two ranks may not."""
        copies, gone = self._copies * (value == VALUE_INDEX), np.arange(1, most)
        matching = self.hands.may_split[1] @ copies
        in_a_row = ((matching[:, None] - gone).clip(0) / (copies.sum() - gone).clip(1)).cumprod(axis=1)
        chances: Floats = copies @ in_a_row / max(copies.sum(), 1)
        return chances


def _by_value(by_card: Floats) -> Floats:
    for _ in range(by_card.ndim):
        by_card = np.tensordot(by_card, CARD[VALUE_INDEX], (0, 0))
    return by_card


class _Matchup:
    """One strategy against what the dealer shows. Amounts are in cents."""

    def __init__(self, game: _Game, shown: Shown, moves: NDArray[np.uint16]) -> None:
        self._game, self._shown, self._moves, self._shoe, self.chance = game, shown, moves, game.shoe, 1.0
        for value in shown:
            self.chance *= next_card(self._shoe)[value]
            self._shoe = without(self._shoe, CARD[value])
        self._after_move = game.after_value[np.where(moves == DOUBLE, game.hands.after_double, np.arange(len(moves)))]

    def net(self) -> float:
        """Return the average win of a round."""
        game = self._game
        dealt, drawn = game.after_value[game.after_value[0]].ravel(), (CARD[:, None] + CARD).reshape(-1, 10)
        chances, orders = Draws(drawn).chances(self._shoe[None])[0], np.ones(len(dealt))
        peeked = natural_chance(self._shown, without(self._shoe, drawn)) * game.rules.hole_card
        net = chances @ (peeked * game.hands.net[dealt, NATURAL])
        if peeked.all() and len(self._shown) > 1:
            return float(net)
        for value, place in enumerate(range(0, 100, 11)):
            pair, share = game.hands.as_pair[dealt[place]], game.all_match(value, 2)[0]
            orders[place] -= share
            if share and self._moves[pair] == SPLIT:
                net += chances[place] * self._split(value, pair)
            else:
                dealt, orders = np.append(dealt, pair), np.append(orders, share)
                drawn = np.vstack([drawn, drawn[place]])
        return float(net + self._expected_win(_Hands(dealt, drawn, orders), self._shoe[None])[0])

    def _played_out(self, hands: _Hands) -> _Hands:
        ended = []
        while len(hands.situations):
            draws_again = self._moves[hands.situations] <= DOUBLE
            ended.append([column[~draws_again] for column in hands])
            situations = self._after_move[hands.situations[draws_again]].ravel()
            drawn = (hands.drawn[draws_again, None] + CARD).reshape(-1, 10)
            _, firsts, merged = np.unique(situations * _SETS + drawn @ _DIGITS, return_index=True, return_inverse=True)
            orders = np.bincount(merged, hands.orders[draws_again].repeat(10)).astype(np.float64)
            hands = _Hands(situations[firsts], drawn[firsts], orders)
        return _Hands(*map(np.concatenate, zip(*ended, strict=True)))

    def _expected_win(self, start: _Hands, shoes: Counts, split_card: int | None = None) -> Floats:
        """Return [shoe] -> the expected win of these hands. A round that the dealer's peek ends counts as 0."""
        game, lookup = self._game, self._game.hands
        endings, drawn, orders = self._played_out(start)
        endings = np.where(self._moves[endings] == SURRENDER, lookup.after_surrender[endings], endings)
        usual_net, net_against_natural = lookup.net[endings][:, (0, NATURAL)].T.astype(np.float64)
        for end in np.flatnonzero(lookup.bonus_units[endings]):
            cards = [*np.arange(10).repeat(drawn[end]), split_card][:3]
            usual_net[end] = net_against_natural[end] = lookup.bonus_units[endings[end]] * game.bonus[*cards]
        remaining = without(shoes[:, None], drawn)
        natural = natural_chance(self._shown, remaining.reshape(-1, 10)).reshape(len(shoes), -1)
        wins = (1 - natural) * usual_net
        if (contested := np.ptp(lookup.net[endings, :NATURAL], axis=1) > 0).any():
            totals, stakes = game.totals[endings[contested]], game.stakes[:, None, endings[contested]]
            returns = dealer_showing(self._shown, game.dealer_rules).returns(
                remaining[:, contested].reshape(-1, 10), np.tile(totals, len(shoes)), split_card or ACE, payers=2
            )
            paid_back = (stakes * returns.reshape(2, len(shoes), -1)).sum(axis=0)
            wins[:, contested] = paid_back - stakes[0] * (1 - natural[:, contested])
        if not game.rules.hole_card:
            wins += natural * net_against_natural
        worth: Floats = (Draws(drawn).chances(shoes) * wins) @ orders
        return worth

    def _split(self, value: int, pair: int) -> float:
        """Value a split. With the strategy fixed, other hands matter only by whether their second cards paired.

        Such chances are polynomials, in which power k stands for k more of the paired cards leaving the shoe in a row.
        """
        game, lookup, most = self._game, self._game.hands, self._game.most_hands(value)
        shoes = without(self._shoe, np.outer(np.arange(2, 2 * most - 1), CARD[value]))
        in_a_row, match = np.append(1.0, next_card(shoes)[:-1, value]).cumprod(), game.all_match(value, 2 * most - 1)
        any_second, pairing_second = in_a_row * match[:-1], in_a_row * match[1:]

        @cache
        def worth(*seconds: tuple[int, int]) -> Floats:
            """Value a hand with any of these second cards, each given with the situation that it leads to."""
            cards, situations = np.array(seconds).T
            return self._expected_win(_Hands(situations, CARD[cards], np.ones(len(cards))), shoes, value)

        nets, no_chance = np.zeros((2, len(shoes)))
        reached: dict[tuple[int, int], Floats] = defaultdict(no_chance.copy, {(2, 0): np.eye(len(shoes))[0]})
        for held, finished in [(hands, done) for hands in range(2, most + 1) for done in range(hands)]:
            chance, splits_again = reached[held, finished], no_chance
            after = game.after_value[lookup.second_split_hand[pair] if finished else lookup.first_split_hand[pair]]
            nets += chance * any_second * worth(*((second, after[second]) for second in range(10) if second != value))
            may_split, paired = pairing_second * (held < most), lookup.as_pair[after[value]]
            nets += chance * (any_second - may_split) * worth((value, after[value]))
            if held < most and self._moves[paired] == SPLIT:
                splits_again = np.append(0.0, chance[:-1])
            elif held < most:
                nets += chance * may_split * worth((value, paired))
            reached[held + 1, finished] += splits_again
            reached[held, finished + 1] += chance - splits_again
        return float(nets.sum())


def house_edges(rules: BlackjackRules, strategies: Sequence[Strategy]) -> list[float]:
    """Return the house edge against each strategy, in percent of the opening bet."""
    game = _Game(rules)
    lookup = move_lookup(game.situations, strategies, Plan())

    @cache  # strategies share columns, and so do the two orders of the dealer's cards
    def net(shown: Shown, moves: bytes) -> float:
        matchup = _Matchup(game, shown, np.frombuffer(moves, np.uint16))
        return matchup.chance * matchup.net()

    showings = [tuple(sorted(VALUE[card] - 1 for card in cards)) for cards in dealer_showings(rules)]
    nets = [sum(map(net, showings, map(bytes, moves))) for moves in lookup.move]
    return [float(-100 * nets[index] / BET) for index in lookup.strategy_index]
