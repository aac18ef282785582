"""No table that a new installation seeds favours the player."""

import pytest

from tables.engine import management
from tables.engine.variants import VARIANTS
from tables.lobby.services.opening import PRESETS
from tables.odds.analysis import analyse
from tables.odds.side_bets import insurance_edge, side_bet_edges

HOUSE_DEALT = {name: preset for name, preset in PRESETS.items() if not VARIANTS[preset.variant].player_deals}


@pytest.mark.parametrize("preset", HOUSE_DEALT.values(), ids=HOUSE_DEALT)
def test_the_house_has_the_edge_on_every_wager(preset):
    rules = management.opening_rules(VARIANTS[preset.variant], preset.rules)
    assert min([insurance_edge(rules), *side_bet_edges(rules).values()]) > 0
    assert analyse(rules).house_edge > 0
