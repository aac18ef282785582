"""The endpoint that draws hands of cards as a picture, for a chat message."""

import re
import unicodedata

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse

from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, operation
from blackjack_api.core.api.routing import Scheduling
from blackjack_api.values.errors import InvalidValue, ServiceError
from blackjack_api.values.scalars import quote
from tables.engine.cards import parse_card
from tables.web.presenters.card_art import BACK

MAX_HANDS = 24
MAX_CARDS_IN_HAND = 22  # 21 aces and the card that busts them
MAX_CARDS = 120
_SUIT_SYMBOLS = str.maketrans("♠♥♦♣♤♡♢♧", "SHDCSHDC", "\ufe0e\ufe0f")  # the last two follow a suit typed as an emoji
_CARDS_SCHEMA = {"type": "string", "examples": ["AS,KH"]}


def _parse_card(text: str) -> str:
    try:
        return BACK if text.lower() in (BACK, "??") else parse_card(text)
    except ValueError:
        raise InvalidValue("not_a_card", card=quote(text) or "An empty place") from None


def parse_hand(text: str) -> list[str]:
    """Read cards with commas or spaces between them. An empty place is an error, since it may be a lost card."""
    words = re.split(r" ?[,;] ?| ", " ".join(unicodedata.normalize("NFKC", text).translate(_SUIT_SYMBOLS).split()))
    if len(words) > MAX_CARDS_IN_HAND:
        raise InvalidValue("hand_too_long", max=MAX_CARDS_IN_HAND)
    return [_parse_card(word) for word in words]


def _parse_hands(value: str | list[str]) -> list[list[str]]:
    texts = value if isinstance(value, list) else [value]
    if len(texts) > MAX_HANDS:
        raise InvalidValue("picture_too_large", hands=MAX_HANDS, cards=MAX_CARDS)
    return [parse_hand(str(text)) for text in texts]


class PictureQuerySerializer(fields.InputSerializer):
    dealer = fields.Parsed(
        lambda value: parse_hand(str(value)),
        _CARDS_SCHEMA,
        "The dealer's cards, such as `9C,back`. `back` is a card that lies face down, and a ten is `T` or `10`.",
    )
    hand = fields.Parsed(
        _parse_hands,
        {"type": "array", "items": _CARDS_SCHEMA, "maxItems": MAX_HANDS},
        f"A player's cards. Repeat it for each hand. A picture has at most {MAX_CARDS} cards.",
    )


class HandsPictureEndpoint(Endpoint):
    scheduling = Scheduling(pool="heavy")
    authentication_classes = ()  # the picture is the same for everyone, so a cache need not ask who it is for

    @operation(
        "draw_hands",
        "Draw hands as a picture",
        query=PictureQuerySerializer,
        response=None,
        public=True,
        other_responses={(200, "image/png"): OpenApiResponse(OpenApiTypes.BINARY, "The picture.")},
    )
    def get(self, context: RequestContext) -> HttpResponse:
        """Each hand is shown with its total. The picture depends only on the address, and may be cached for a week."""
        dealer, hands = context.data.get("dealer", []), context.data.get("hand", [])
        if not (dealer or hands):
            raise ServiceError("picture_needs_cards", field="hand")
        if len(dealer) + sum(map(len, hands)) > MAX_CARDS:
            raise ServiceError("picture_too_large", field="hand", hands=MAX_HANDS, cards=MAX_CARDS)
        # Imported here, so that a worker that never draws saves the memory of Pillow.
        from tables.web.presenters.hands_picture import hands_png

        return HttpResponse(hands_png(dealer, hands), "image/png", headers={"Cache-Control": "public, max-age=604800"})
