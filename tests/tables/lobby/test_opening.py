"""Who owns a table, who can find it and whose chips it plays for are three facts."""

from itertools import product

import pytest

from accounts.models import Player
from tables.audit import run_audit
from tables.lobby.services.opening import open_table


@pytest.mark.parametrize(("owned", "listed", "practice"), list(product((False, True), repeat=3)))
def test_each_trait_has_its_own_effect_and_no_other(player, other, owned, listed, practice):
    owner = Player.objects.get(username=player.name) if owned else None
    table = open_table(name="Traits", owner=owner, listed=listed, practice=practice).state.id
    assert (table in [each["id"] for each in other.all_of("/tables")]) == listed
    assert player.send("PATCH", f"/tables/{table}", {"name": "Mine"}).status_code == (200 if owned else 403)
    before = other.get("/me")["bankroll"]
    other.post(f"/tables/{table}/join", buy_in=100)
    assert (other.get("/me")["bankroll"] == before) == practice
    assert run_audit() == []
