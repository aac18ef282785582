import hashlib
from collections import Counter

from tables.engine.cards import DECK
from tables.engine.shuffle import shuffle

SHUFFLES = 5200


def test_every_card_is_as_likely_in_every_position():
    seeds = (hashlib.sha256(b"%d" % number).digest() for number in range(SHUFFLES))
    seen = Counter(pair for seed in seeds for pair in enumerate(shuffle(seed, "", 1)))
    expected = SHUFFLES / 52
    deviation = sum((seen[position, card] - expected) ** 2 / expected for position in range(52) for card in DECK)
    # For permutations this, scaled by 51/52, is chi-square with 51 * 51 degrees of freedom.
    freedom = 51 * 51
    assert abs(deviation * 51 / 52 - freedom) < 3.3 * (2 * freedom) ** 0.5
