"""Checks a retired shoe: rebuilt from its seeds, it must be what the round history says was dealt."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from tables.engine.shuffle import commit_to, shuffle
from tables.engine.variants import VARIANTS

Json = Mapping[str, Any]


def shoe_faults(shoe: Json, rounds: Sequence[Json]) -> list[str]:
    """Return what is wrong with a revealed shoe. `rounds` must hold all that drew on it, oldest first."""
    try:
        seed = bytes.fromhex(shoe["server_seed"])
    except ValueError:
        return ["its seed is not hexadecimal"]
    if commit_to(seed) != shoe["commitment"]:
        return ["its seed does not match its commitment"]
    if not (deck := _deck_of(shoe["deck_size"])):
        return [f"no game that this verifier knows has decks of {shoe['deck_size']} cards"]
    order, faults = shuffle(seed, shoe["client_seed"], shoe["decks"], deck), _deck_faults(shoe, deck, rounds)
    if shoe["dealt"] != order[: len(shoe["dealt"])]:
        faults.append("the cards listed as dealt are not those that its seeds give")
    shuffles = [
        (record, event)
        for record in rounds
        for event in record["events"]
        if event["type"] == "shuffled" and event["shoe"] == shoe["number"]
    ]
    announced = [(event["commitment"], event["client_seed"], event["decks"]) for _, event in shuffles]
    if announced != [(shoe["commitment"], shoe["client_seed"], shoe["decks"])]:
        faults.append("it was not announced once, with this commitment and these seeds")
    burn = 0
    for record, event in shuffles[:1]:
        # Only the rules were known before the shuffle. A server that picked the number later would pick the cards.
        if (burnt := event.get("burnt", 0)) != (burn := record["rules"].get("burn", 0)):
            faults.append(f"it had {burnt} burnt, where the rules of round {record['number']} say {burn}")
    return faults + _history_faults(shoe, order, rounds, burn)


def commitment_faults(shoe: Json, noted: str) -> list[str]:
    noted = noted.strip().lower()
    if noted == shoe["commitment"]:
        return []
    if noted in shoe["replaced_commitments"]:
        # Still a fault: a server that wanted to choose the cards could say the same.
        return ["the commitment that you noted was replaced after a restore, so it proves nothing about these cards"]
    return ["its commitment is not the one that you noted"]


def seed_note(shoe: Json) -> str:
    """Return a warning if no player gave a seed, since a shoe that passes then proves less."""
    return "" if shoe["client_seed"] else "No player gave a seed, so the server alone chose its order."


def restore_note(shoe: Json) -> str:
    """Describe what a restore from a backup did to this shoe, by the server's own account."""
    if not (when := shoe["restored_at"]):
        return ""
    if shoe["replaced_commitments"]:
        return f"A restore gave it a new seed before its shuffle; it was last restored at {when}."
    return f"A restore retired it early, at {when}."


def _deck_of(size: int) -> tuple[str, ...] | None:
    decks = (variant.rules_type().deck() for variant in VARIANTS.values())
    return next((deck for deck in decks if len(deck) == size), None)


def _deck_faults(shoe: Json, deck: tuple[str, ...], rounds: Sequence[Json]) -> list[str]:
    """Check that the deck is the game's own, so that no tens are missing. An unknown game cannot be checked."""
    for record in rounds:
        variant = VARIANTS.get(record["variant"])
        drew_on_it = any(card["shoe"] == shoe["number"] for card in record["cards"])
        if variant and drew_on_it and (due := variant.rules_type().deck()) != deck:
            return [f"its decks have {len(deck)} cards, where the game of round {record['number']} has {len(due)}"]
    return []


def _history_faults(shoe: Json, order: list[str], rounds: Sequence[Json], burn: int) -> list[str]:
    faults: list[str] = []
    expected = burn
    may_skip: Counter[str] = Counter()

    def skip_to(position: int) -> None:
        skipped = Counter(order[expected:position])
        if position < expected or skipped - may_skip:
            faults.append(f"position {expected} was due, and the history goes on at {position}")
        may_skip.subtract(skipped)

    for record in rounds:
        cards = record["cards"]
        own = [place for place, card in enumerate(cards) if card["shoe"] == shoe["number"]]
        if not own:
            continue
        # A shoe that takes over in mid-round skips the cards on the table, for that round only.
        earlier = cards[: own[0]]
        may_skip = Counter(card["card"] for card in earlier if any(each["shoe"] for each in earlier))
        for card in (cards[place] for place in own):
            skip_to(position := card["position"])
            if order[position : position + 1] != [card["card"]]:
                faults.append(f"round {record['number']} has {card['card']} at position {position}; the seeds do not")
            expected = position + 1
        faults += _hand_faults(record)
    skip_to(len(shoe["dealt"]))
    return faults


def _hand_faults(record: Json) -> list[str]:
    """Check that the hands that were paid are made of the cards that were dealt to their seats."""
    held = Counter((0, card) for card in record["dealer_cards"])
    held.update((hand["seat"], card) for hand in record["hands"] if hand["kind"] == "hand" for card in hand["cards"])
    if held != Counter((card["seat"], card["card"]) for card in record["cards"]):
        return [f"the hands of round {record['number']} are not the cards dealt in it"]
    return []
