import pytest

from tests.support.admin_pages import FLOOR, last_logged, words
from tests.support.callers import sit_and_bet
from tests.support.forms import form_values, submit
from tests.support.operators import employ, player_page
from tests.support.stored import real_table

PLAYERS = "/admin/accounts/player/"


def test_a_name_is_text_and_stands_beside_the_username(operator, staff, player, other):
    table = real_table(staff, "KD 9S QD 9H", seats=1)
    player.patch("/me", display_name='"><i>Zoë שלום')
    sit_and_bet(table, player)
    player.post(f"{table}/stand")
    other.post(f"{table}/join")
    other.patch("/me", display_name="first")
    live = f"{FLOOR}test/live/"
    for address in (f"{PLAYERS}?q=Zoe\u0308", player_page(player), live, "/admin/tables/round/at/test/1/"):
        page = operator.get(address, follow=True).text
        assert ">&quot;&gt;&lt;i&gt;Zoë שלום</bdi>" in page
        assert "<i>" not in page
    told = words(operator.get(live))
    for part in ("queue: second (first)", "second is now called \u2068first\u2069.", "שלום\u2069) takes seat 1"):
        assert part in told


@pytest.mark.parametrize(("typed", "shown"), [(" 花子 ", "花子"), ("", "first")])
def test_an_operator_changes_or_clears_a_name_and_seats_show_it(staff, player, other, typed, shown):
    table, clerk = real_table(staff), employ(other, permissions=["change_player"])
    player.patch("/me", display_name="Rude")
    player.post(f"{table}/join")
    url = player_page(player, "display-name")
    old = form_values(clerk.get(url))
    assert "dealer" in str(submit(clerk, url, display_name="D3aler", reason="No").context["form"].errors)
    submit(clerk, url, display_name=typed, reason="Offensive")
    assert "from “\u2068Rude\u2069” to" in last_logged()[2]
    assert "since this form was opened" in submit(clerk, url, old, reason="Late").text
    assert staff.get(table)["seats"][0]["display_name"] == player.get("/me")["display_name"] == shown
    assert clerk.get(player_page(staff, "display-name")).status_code == 403
