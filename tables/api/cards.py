"""The deck, and its pictures."""

from django.http import Http404, HttpRequest, HttpResponse
from msgspec import Struct

from blackjack_api.core.endpoints import Call, Endpoint, operation
from blackjack_api.core.paging import page_of
from blackjack_api.core.problems import only_get
from tables.card_art import BACK, card_name, card_svg, card_url
from tables.engine.cards import DECK, count, parse_card
from tables.engine.shapes import Card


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


@only_get
def card_image(request: HttpRequest, code: str) -> HttpResponse:
    try:
        svg = card_svg(BACK if code == BACK else parse_card(code))
    except ValueError:
        raise Http404 from None
    return HttpResponse(svg, "image/svg+xml", headers={"Cache-Control": "public, max-age=86400"})
