"""The deck."""

from msgspec import Struct

from blackjack_api.api.endpoints import Call, Endpoint, operation
from blackjack_api.api.paging import page_of
from tables.engine.cards import DECK, count
from tables.engine.events import Card
from tables.presenters.card_art import card_name, card_url


class CardInfo(Struct):
    """`code` is `rank` and then `suit`. An ace's `value` is 11; it counts 1 where 11 would bust."""

    code: Card
    suit: str
    rank: str
    value: int
    name: str
    image: str


class Cards(Endpoint):
    @operation("list_cards", "List the 52 cards", answer=page_of(CardInfo), public=True)
    def get(self, call: Call) -> object:
        address = call.request.build_absolute_uri
        cards = [
            CardInfo(card, card[1], card[0], count([card])[0], card_name(card), address(card_url(card)))
            for card in DECK
        ]
        return {"results": cards, "next": None}
