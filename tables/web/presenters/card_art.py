"""Draws the cards as SVG pictures."""

from functools import cache

from tables.engine.cards import RANKS

BACK = "back"
RANK_NAMES = dict(zip(RANKS, ["ace", *map(str, range(2, 11)), "jack", "queen", "king"], strict=True))
SUIT_NAMES = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}

# Each suit is about 20 units across, around the origin.
_SUIT_SHAPES = {
    "S": "M0-11C3-6 10-3 10 3c0 5-6 6.5-9 2 0 3 1 5 3 6h-8c2-1 3-3 3-6-3 4.5-9 3-9-2 0-6 7-9 10-14z",
    "H": "M0 10C-3 5-10 1-10-4.5-10-10.5-2-12 0-5.5 2-12 10-10.5 10-4.5 10 1 3 5 0 10z",
    "D": "M0-11Q4-5 9 0 4 5 0 11-4 5-9 0-4-5 0-11z",
    "C": "M-2.8-1.8a5 5 0 1 1 5.6 0A5 5 0 1 1 1 5c0 3 1 5 3 6h-8c2-1 3-3 3-6a5 5 0 1 1-1.8-6.8z",
}
_CORNERS = [(x, y) for x in (-15, 15) for y in (-45, 45)]
_SIX = [*_CORNERS, (-15, 0), (15, 0)]
_EIGHT_AT_THE_SIDES = [*_CORNERS, *((x, y) for x in (-15, 15) for y in (-15, 15))]
PIPS = {
    "2": [(0, -45), (0, 45)],
    "3": [(0, -45), (0, 0), (0, 45)],
    "4": _CORNERS,
    "5": [*_CORNERS, (0, 0)],
    "6": _SIX,
    "7": [*_SIX, (0, -23)],
    "8": [*_SIX, (0, -23), (0, 23)],
    "9": [*_EIGHT_AT_THE_SIDES, (0, 0)],
    "T": [*_EIGHT_AT_THE_SIDES, (0, -30), (0, 30)],
}
_HEADWEAR = {
    "K": "M-15-8-18-29-8-19 0-33 8-19 18-29 15-8z",
    "Q": "M-14-8-19-24-10-17-7-28 0-18 7-28 10-17 19-24 14-8z",
    "J": "M-16-8C-16-24 0-28 9-21L19-31 16-8z",
}


def card_name(card: str) -> str:
    return f"{RANK_NAMES[card[0]]} of {SUIT_NAMES[card[1]]}"


def card_url(card: str | None) -> str:
    return f"/cards/{card or BACK}.svg"


def _pip(x: float, y: float, scale: float, *, upright: bool = False) -> str:
    turn = 180 if y > 0 and not upright else 0
    return f'<use href="#suit" transform="translate({x} {y}) rotate({turn}) scale({scale})"/>'


def _face(card: str) -> str:
    rank, suit = card[0], card[1]
    if rank in _HEADWEAR:
        middle = (
            '<rect x="-24" y="-45" width="48" height="90" rx="4" fill="#fbf0d2" stroke="#c99a2e"/>'
            f'<path d="{_HEADWEAR[rank]}M-15-5h30v4h-30z" fill="#c99a2e"/>{_pip(0, 20, 1.5, upright=True)}'
        )
    else:
        middle = _pip(0, 0, 2.3) if rank == "A" else "".join(_pip(x, y, 0.9) for x, y in PIPS[rank])
    label = '<text x="-36" y="-47" textLength="21" lengthAdjust="spacingAndGlyphs">10</text>'
    corner = (label if rank == "T" else f'<text x="-36" y="-47">{rank}</text>') + _pip(-36, -35, 0.6)
    return (
        f'<defs><path id="suit" d="{_SUIT_SHAPES[suit]}"/></defs>'
        f'<g fill="{"#c1121f" if suit in "HD" else "#16181d"}" font-family="Arial,Helvetica,sans-serif"'
        f' font-size="22" font-weight="700" text-anchor="middle">'
        f'{middle}{corner}<g transform="rotate(180)">{corner}</g></g>'
    )


_BACK = (
    '<defs><pattern id="weave" width="10" height="10" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">'
    '<path d="M0 0h10v10H0z" fill="#8c1c2b"/><path d="M0 5h10M5 0v10" stroke="#c0596a"/></pattern></defs>'
    '<rect x="-44" y="-64" width="88" height="128" rx="5" fill="url(#weave)"/>'
    '<circle r="17" fill="#8c1c2b" stroke="#f1d48a" stroke-width="2"/>'
    f'<path d="{_SUIT_SHAPES["S"]}" fill="#f1d48a"/>'
)


@cache
def card_svg(card: str) -> str:
    title, picture = ("a card face down", _BACK) if card == BACK else (card_name(card), _face(card))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-50 -70 100 140" width="100" height="140">'
        f"<title>{title}</title>"
        f'<rect x="-49.5" y="-69.5" width="99" height="139" rx="8" fill="#fff" stroke="#9aa0a6"/>{picture}</svg>'
    )
