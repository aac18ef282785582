"""The provably fair shuffle: Fisher-Yates, driven by a secret server seed and the players' client seeds.

The server seed's hash (its commitment) is public before the deal and the seed afterwards, so anyone can repeat it.
"""

import hashlib
import hmac
import struct
from collections.abc import Iterator, Sequence

from tables.engine.cards import DECK


def commit_to(server_seed: bytes) -> str:
    return hashlib.sha256(server_seed).hexdigest()


def _words(server_seed: bytes, client_seed: str) -> Iterator[int]:
    counter = 0
    while True:
        yield from struct.unpack(">8I", hmac.digest(server_seed, f"{client_seed}:{counter}".encode(), "sha256"))
        counter += 1


def shuffle(server_seed: bytes, client_seed: str, decks: int, deck: Sequence[str] = DECK) -> list[str]:
    cards = list(deck) * decks
    words = _words(server_seed, client_seed)
    for last in range(len(cards) - 1, 0, -1):
        # Words in the final, incomplete stretch would favour the low positions.
        limit = 2**32 - 2**32 % (last + 1)
        while (word := next(words)) >= limit:
            pass
        other = word % (last + 1)
        cards[last], cards[other] = cards[other], cards[last]
    return cards
