import hashlib
import hmac

import pytest

from tables.engine import shuffle as shuffling


def as_documented(server_seed, client_seed, decks):
    cards = [rank + suit for _ in range(decks) for suit in "SHDC" for rank in "A23456789TJQK"]
    blocks = (hmac.new(server_seed, f"{client_seed}:{n}".encode(), hashlib.sha256).digest() for n in range(1000))
    stream = b"".join(blocks)
    words = (int.from_bytes(stream[at : at + 4], "big") for at in range(0, len(stream), 4))
    for i in reversed(range(1, len(cards))):
        while (word := next(words)) >= 2**32 - 2**32 % (i + 1):
            pass
        cards[i], cards[word % (i + 1)] = cards[word % (i + 1)], cards[i]
    return cards


@pytest.mark.parametrize(("client_seed", "decks"), [("", 1), ("a|b", 6), ("glück", 100)])
def test_the_shuffle_is_the_documented_one(client_seed, decks):
    for byte in range(5):
        seed = bytes([byte]) * 32
        assert shuffling.shuffle(seed, client_seed, decks) == as_documented(seed, client_seed, decks)


def test_a_word_that_would_bias_the_shuffle_is_passed_over(monkeypatch):
    # One word in a hundred million is, so no seed that we could find shows it.
    first_biased = 2**32 - 2**32 % 52
    monkeypatch.setattr(shuffling, "_words", lambda *_: iter([first_biased, first_biased - 2, *[0] * 50]))
    assert shuffling.shuffle(b"", "", 1)[-1] == "QC"


def test_the_commitment_is_the_hash_of_the_seeds_bytes():
    assert shuffling.commit_to(b"abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
