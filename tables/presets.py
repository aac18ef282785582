"""The tables of a new installation. The admin offers them as starting points too."""

from collections.abc import Mapping
from typing import NamedTuple


class Preset(NamedTuple):
    name: str
    rules: Mapping[str, object]
    variant: str = "blackjack"


PRESETS = {
    "classic": Preset("Classic", {"pause_seconds": 5}),
    "relaxed": Preset("Relaxed", {"turn_seconds": 120, "bet_seconds": 120, "idle_seconds": 900}),
    "pitch": Preset(
        "Pitch",
        {
            "decks": 1,
            "face_down": True,
            "dealer_hits_soft_17": True,
            "double_on": "10-11",
            "penetration": 0.5,
            "min_bet": "5.00",
            "max_bet": "25.00",
        },
    ),
    "vegas": Preset("Vegas", {"insurance": True, "surrender": "late", "dealer_hits_soft_17": True}),
    "pontoon": Preset("Pontoon", {}, "pontoon"),
}
