"""Draws a dealer's cards and players' hands as one PNG picture, for a chat message.

The picture has a fixed palette, since one byte a pixel is several times quicker to compress than three.
"""

import io
import math
from collections.abc import Sequence
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from tables.engine.cards import count
from tables.web.presenters.card_art import BACK, PIPS

Cards = Sequence[str]  # each is a card's code, or BACK
Color = tuple[int, int, int]

CARD_WIDTH, CARD_HEIGHT = 100, 140
MIN_WIDTH, MAX_WIDTH = 420, 860
_STEP = 31  # from one card of a hand to the next, which leaves the corner of each on show
_MARGIN, _GAP, _LABEL_HEIGHT = 22, 26, 40
_ROW_HEIGHT = _LABEL_HEIGHT + CARD_HEIGHT + 14
_SMOOTHING = 4  # Pillow draws shapes with jagged edges, so they are drawn this much larger and then reduced

_FELT, _SHADE, _WHITE, _GREY = (17, 94, 62), (9, 58, 38), (255, 255, 255), (120, 126, 132)
_BLACK, _RED, _WINE, _GOLD, _CREAM = (22, 24, 29), (193, 18, 31), (140, 28, 43), (201, 154, 46), (251, 240, 210)
# The pairs of colors that meet at an edge. The palette has the shades between them.
_EDGES = [
    *((_WHITE, other) for other in (_BLACK, _RED, _WINE, _GOLD, _GREY, _SHADE)),
    *((_CREAM, other) for other in (_BLACK, _RED, _WINE, _GOLD)),
    *((_FELT, other) for other in (_SHADE, _GREY, _RED)),
]
_HEADWEAR = {
    "K": [(-15, -8), (-18, -29), (-8, -19), (0, -33), (8, -19), (18, -29), (15, -8)],
    "Q": [(-14, -8), (-19, -24), (-10, -17), (-7, -28), (0, -18), (7, -28), (10, -17), (19, -24), (14, -8)],
    "J": [(-16, -8), (-14, -17), (-8, -23), (1, -24), (9, -21), (19, -31), (16, -8)],
}


def hands_png(dealer: Cards, hands: Sequence[Cards]) -> bytes:
    """Draw the dealer on top, and below that the hands in their order, as many in a row as fit."""
    rows = [[("Dealer", dealer)]] if dealer else []
    rows += [[("", hand) for hand in row] for row in _in_rows(hands)]
    widths = [_row_width([cards for _, cards in row]) for row in rows]
    size = max(MIN_WIDTH, max(widths) + 2 * _MARGIN), len(rows) * _ROW_HEIGHT + _MARGIN
    picture = _with_palette(Image.new("RGB", (1, 1), _FELT)).resize(size)
    for number, row in enumerate(rows):
        left, top = (picture.width - widths[number]) // 2, number * _ROW_HEIGHT + 14
        for title, cards in row:
            _draw_hand(picture, title, cards, left, top)
            left += _hand_width(cards) + _GAP
    picture.save(png := io.BytesIO(), "PNG", compress_level=2)
    return png.getvalue()


def _hand_width(cards: Cards) -> int:
    return CARD_WIDTH + _STEP * (len(cards) - 1)


def _row_width(hands: Sequence[Cards]) -> int:
    return sum(_hand_width(hand) + _GAP for hand in hands) - _GAP


def _in_rows(hands: Sequence[Cards]) -> list[list[Cards]]:
    rows: list[list[Cards]] = []
    for hand in hands:
        if rows and _row_width([*rows[-1], hand]) + 2 * _MARGIN <= MAX_WIDTH:
            rows[-1].append(hand)
        else:
            rows.append([hand])
    return rows


def total_text(cards: Cards) -> str:
    """Return the total of the cards that lie face up, such as `19`, `soft 17` or `9 + ?`."""
    total, is_soft = count(card for card in cards if card != BACK)
    if BACK in cards:
        return f"{total} + ?" if total else "?"
    return f"{total} bust" if total > 21 else f"soft {total}" if is_soft and total < 21 and cards[1:] else str(total)


def _draw_hand(picture: Image.Image, title: str, cards: Cards, left: int, top: int) -> None:
    total = total_text(cards)
    label = _label(f"{title}  {total}".strip(), _RED if total.endswith("bust") else _SHADE)
    picture.paste(label, (left + (_hand_width(cards) - label.width) // 2, top))
    for place, card in enumerate(cards):
        picture.paste(_card(card), (left + place * _STEP, top + _LABEL_HEIGHT), _card_outline())


@cache
def _palette() -> Image.Image:
    palette = Image.new("P", (1, 1))
    shades = (zip(*edge, (step / 15,) * 3, strict=True) for edge in _EDGES for step in range(16))
    palette.putpalette([round(one + (other - one) * share) for shade in shades for one, other, share in shade])
    return palette


def _with_palette(image: Image.Image) -> Image.Image:
    return image.quantize(palette=_palette(), dither=Image.Dither.NONE)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)  # Pillow's own, so that the machine needs no fonts


@cache
def _rounded(width: int, height: int, radius: int) -> Image.Image:
    """Return the mask of a rectangle with round corners."""
    mask = Image.new("L", (width * _SMOOTHING, height * _SMOOTHING))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, mask.width - 1, mask.height - 1), radius * _SMOOTHING, 255)
    return mask.reduce(_SMOOTHING)


@cache  # there are a few hundred totals at most
def _label(text: str, color: Color) -> Image.Image:
    label = Image.new("RGB", (round(_font(22).getlength(text)) + 24, 32), _FELT)
    label.paste(color, mask=_rounded(*label.size, 15))
    ImageDraw.Draw(label).text((label.width / 2, 24), text, _WHITE, _font(22), "ms", stroke_width=0.4)
    return _with_palette(label)


@cache
def _suit(suit: str, size: int) -> Image.Image:
    """Return the mask of a suit's symbol. Its shapes are given in a square from -1 to 1."""
    mask = Image.new("L", (size * _SMOOTHING,) * 2)
    draw, half = ImageDraw.Draw(mask), mask.width / 2

    def fill(points: Sequence[tuple[float, float]]) -> None:
        draw.polygon([(half * (1 + x), half * (1 + y)) for x, y in points], 255)

    angles = [math.tau * step / 60 for step in range(60)]
    heights = (13 * math.cos(a) - 5 * math.cos(2 * a) - 2 * math.cos(3 * a) - math.cos(4 * a) for a in angles)
    heart = [(0.92 * math.sin(a) ** 3, -(y + 2.5) / 15) for a, y in zip(angles, heights, strict=True)]
    if suit == "H":
        fill(heart)
    elif suit == "D":
        fill([(0, -1), (0.78, 0), (0, 1), (-0.78, 0)])
    else:
        fill([(0, -0.2), (0.12, 0.65), (0.36, 1), (-0.36, 1), (-0.12, 0.65)])  # the stem
        if suit == "S":
            fill([(0.95 * x, -0.85 * y - 0.18) for x, y in heart])
        else:
            for x, y in ((0, -0.52), (-0.48, 0.2), (0.48, 0.2), (0, 0)):
                radius = 0.44 if x or y else 0.25
                fill([(x + radius * math.cos(a), y + radius * math.sin(a)) for a in angles])
    return mask.reduce(_SMOOTHING)


@cache
def _headwear(rank: str) -> Image.Image:
    mask = Image.new("L", (40 * _SMOOTHING,) * 2)
    for shape in (_HEADWEAR[rank], [(-15, -5), (15, -5), (15, -1), (-15, -1)]):
        ImageDraw.Draw(mask).polygon([((x + 20) * _SMOOTHING, (y + 37) * _SMOOTHING) for x, y in shape], 255)
    return mask.reduce(_SMOOTHING)


def _stamp(card: Image.Image, color: Color, mask: Image.Image, x: int = 0, y: int = 0) -> None:
    """Paint through a mask, whose middle goes this far from the middle of the card."""
    card.paste(color, ((CARD_WIDTH - mask.width) // 2 + x, (CARD_HEIGHT - mask.height) // 2 + y), mask)


@cache
def _card_outline() -> Image.Image:
    return _rounded(CARD_WIDTH, CARD_HEIGHT, 8).convert("1", dither=Image.Dither.NONE)


@cache
def _card(code: str) -> Image.Image:
    card = Image.new("RGB", (CARD_WIDTH, CARD_HEIGHT), _FELT)
    _stamp(card, _GREY, _rounded(CARD_WIDTH, CARD_HEIGHT, 8))
    _stamp(card, _WHITE, _rounded(CARD_WIDTH - 2, CARD_HEIGHT - 2, 7))
    if code == BACK:
        for color, inset in ((_WINE, 12), (_CREAM, 24), (_WINE, 26)):
            _stamp(card, color, _rounded(CARD_WIDTH - inset, CARD_HEIGHT - inset, 5))
        _stamp(card, _CREAM, _suit("S", 32))
    else:
        _draw_face(card, rank=code[0], suit=code[1])
    return _with_palette(card)


def _draw_face(card: Image.Image, rank: str, suit: str) -> None:
    ink = _RED if suit in "HD" else _BLACK
    if rank in _HEADWEAR:
        _stamp(card, _GOLD, _rounded(38, 84, 4))
        _stamp(card, _CREAM, _rounded(36, 82, 3))
        _stamp(card, _GOLD, _headwear(rank).resize((34, 34)), y=-17)
        _stamp(card, ink, _suit(suit, 28), y=19)
    elif rank == "A":
        _stamp(card, ink, _suit(suit, 40))
    for x, y in PIPS.get(rank, ()):  # closer together than on the SVG cards, since the corners are larger here
        _stamp(card, ink, _suit(suit, 14).rotate(180 if y > 0 else 0), round(0.8 * x), y)
    corner = Image.new("L", (30, 50))
    text, size = ("10", 22) if rank == "T" else (rank, 27)
    ImageDraw.Draw(corner).text((15, 23), text, 255, _font(size), "ms", stroke_width=0.6)
    corner.paste(_suit(suit, 20), (5, 29))
    _stamp(card, ink, corner, -34, -41)
    _stamp(card, ink, corner.rotate(180), 34, 41)
