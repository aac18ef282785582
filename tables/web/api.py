"""The endpoint that lists the 52 cards, with the addresses of their pictures."""

from msgspec import Struct

from blackjack_api.core.api.endpoints import Endpoint, RequestContext, operation
from blackjack_api.core.api.paging import page_of
from blackjack_api.values.events import Card
from tables.engine.cards import DECK, count
from tables.web.presenters.card_art import card_name, card_url


class CardInfo(Struct):
    """`code` is `rank` and then `suit`. An ace's `value` is 11; it counts 1 where 11 would bust."""

    code: Card
    suit: str
    rank: str
    value: int
    name: str
    image: str


class CardsEndpoint(Endpoint):
    @operation("list_cards", "List the 52 cards", response=page_of(CardInfo), public=True)
    def get(self, context: RequestContext) -> object:
        address = context.request.build_absolute_uri
        cards = [
            CardInfo(card, card[1], card[0], count([card])[0], card_name(card), address(card_url(card)))
            for card in DECK
        ]
        return {"results": cards, "next": None}
