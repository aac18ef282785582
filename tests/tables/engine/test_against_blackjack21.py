"""The same cards and decisions through this engine and through blackjack21, by Rahul Nanwani.

Compared: who is asked, with which cards and which moves on offer; each hand's cards, bet and outcome; the dealer's
cards; soft 17 both ways. Left out, since blackjack21 has none of it: insurance, the no-hole-card game, Charlie, limits
on doubles and splits, resplitting and hitting aces, and amounts paid. Two differences are allowed for: it deals both
split cards at once, and its dealer draws even when no hand is left to beat.
"""

import random
from collections import Counter, defaultdict

import blackjack21
import pytest

from tables.engine.cards import DECK, count
from tests.support.felt import Felt

ROUNDS = 5000
OUTCOMES = {
    "BLACKJACK": "blackjack",
    "PLAYER_WIN": "win",
    "DEALER_BUST": "win",
    "PUSH": "push",
    "PLAYER_BUST": "lose",
    "DEALER_WIN": "lose",
    "SURRENDER": "surrender",
}
WEIGHTS = {"hit": 4, "stand": 5, "double": 2, "split": 30, "surrender": 1}


class Source:
    def __init__(self, chance):
        self.chance, self.drawn = chance, []

    def __len__(self):
        return 1000

    def draw_card(self):
        self.drawn.append(code := self.chance.choice(DECK))
        value = {"A": 11, "T": 10, "J": 10, "Q": 10, "K": 10}.get(code[0]) or int(code[0])
        return blackjack21.Card(suit=code[1], rank=code[0], value=value)


def codes(cards):
    return [card.rank + card.suit for card in cards]


def play_reference(chance, players, hits_soft_17):
    """Play a round at random. Returns the table, its decisions, and its cards in the order that we deal them."""
    source, decisions, drawn_to = Source(chance), [], defaultdict(list)
    table = blackjack21.Table([(str(seat), 10) for seat in range(1, players + 1)], source, hit_soft_17=hits_soft_17)
    table.start_game()
    while hand := table.current_hand:
        player, offered = table.current_player, sorted(action.value for action in table.available_actions())
        if len(player.hands) == 8 and "split" in offered:  # our limit; it has none
            offered.remove("split")
        action = chance.choices(offered, [WEIGHTS[name] for name in offered])[0]
        decisions.append((int(player.name), codes(hand), offered, action))
        mark = len(source.drawn)
        getattr(table, "double_down" if action == "double" else action)()
        if action in ("hit", "double", "split"):
            drawn_to[hand].append(source.drawn[mark])
        if action == "split":
            drawn_to[player.hands[player.hands.index(hand) + 1]].append(source.drawn[mark + 1])
    draws = [card for player in table.players for hand in player.hands for card in drawn_to[hand]]
    return table, decisions, source.drawn[: 2 * players + 2] + draws + codes(table.dealer.hand[2:])


@pytest.mark.slow
def test_both_engines_agree():
    chance, seen = random.Random(2021), Counter()
    for _ in range(ROUNDS):
        players, hits_soft_17 = chance.choice([1, 1, 1, 2, 2, 3, 7]), chance.random() < 0.5
        theirs, decisions, script = play_reference(chance, players, hits_soft_17)
        felt = Felt(" ".join(script), dealer_hits_soft_17=hits_soft_17, surrender="late", max_hands=8)
        felt.deal(players, bet="10")
        for seat, cards, offered, action in decisions:
            view = felt.view(seat)
            assert view["turn"]["seat"] == seat, script
            assert view["seats"][seat - 1]["hands"][view["turn"]["hand"]]["cards"] == cards, script
            assert sorted(view["you"]["actions"]) == offered, script
            felt.move(seat, action)
            seen[action] += 1
        view = felt.view()
        hands = [hand for seat in view["seats"] for hand in seat["hands"]]
        assert [(hand["cards"], hand["total"], hand["bet"], hand["outcome"]) for hand in hands] == [
            (codes(hand), hand.total, f"{hand.bet}.00", OUTCOMES[hand.result.value])
            for player in theirs.players
            for hand in player.hands
        ], script
        dealer = codes(theirs.dealer.hand)
        assert view["dealer"]["cards"] == (dealer if any(hand["status"] == "stood" for hand in hands) else dealer[:2])
        seen.update(hand["outcome"] for hand in hands)
        seen["soft 17"] += count(dealer[:2]) == (17, True)
    assert min(seen[kind] for kind in (*WEIGHTS, *OUTCOMES.values(), "soft 17")) >= 30
