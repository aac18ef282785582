import re

import pytest

from tables.models import Round, Table
from tables.play.services.changes import apply_overdue_deadlines
from tables.play.services.deadlines import Deadlines
from tests.support.admin_pages import FLOOR, last_logged, words
from tests.support.callers import sit_and_bet
from tests.support.forms import form_values, submit
from tests.support.stored import let_pass, real_table

TEST = f"{FLOOR}test/"


def test_the_floor_shows_each_real_table_and_overdue_ones_stand_out(operator, staff, player, other):
    table = real_table(staff, "KD 9S 7D 9H KD 9S QD 9H", seats=1)
    practice = player.open_table()
    sit_and_bet(table, player, amount="12.50")
    other.post(f"{table}/join")
    player.post(f"{table}/stand")
    player.post(f"{table}/bet", amount=1)
    assert re.search(
        r"test listed - - Blackjack open 1 of 1 1 playing, round 2 in \d+ s 1 12.50", words(operator.get(FLOOR))
    )
    assert [practice[8:] in operator.get(FLOOR + query).text for query in ("", "?kind=practice")] == [False, True]
    let_pass(table, 700)
    assert '<span class="alarm">Overdue by' in operator.get(FLOOR).text


def test_a_table_starts_from_a_preset_or_a_clone(operator, visitor):
    submit(operator, f"{FLOOR}add/?preset=pitch", name="Copy", max_bet="50")
    submit(operator, f"{FLOOR}add/?clone=copy", name="Twin")
    rules = visitor.get("/tables/twin")["rules"]
    assert (rules["face_down"], rules["max_bet"], rules) == (True, "50.00", visitor.get("/tables/copy")["rules"])


def test_an_edit_in_mid_round_waits_and_says_so(operator, staff, player):
    sit_and_bet(real_table(staff, "KD 9S QD 9H"), player)
    submit(operator, f"{TEST}change/", decks="2")
    for page in (FLOOR, f"{TEST}change/", f"{TEST}live/"):
        assert "waits for the next round: decks from 6 to 2" in operator.get(page).text
    assert last_logged() == ("boss", "test", "Changed decks from 6 to 2.")


def test_the_live_page_shows_what_a_spectator_sees_even_to_an_operator_who_plays(operator, staff):
    sit_and_bet(real_table(staff, "2D 9S 3D 7H", face_down=True), staff)
    for page in (operator.get(f"{TEST}live/"), operator.get(f"{TEST}live/?part")):
        assert re.findall(r'class="card" src="/cards/(\w+)', page.text) == ["9S", "back", "back", "back"]
        assert not re.search(r"\b(2D|3D|7H)\b", page.text)


def test_each_action_asks_first_and_is_logged_with_who_and_why(operator, staff, player, other):
    table = real_table(staff)
    player.post(f"{table}/join")
    other.post(f"{table}/join")
    for action, logged, status, seated in (
        ("pause", "Paused: status from open to paused", "paused", 2),
        ("resume", "Resumed: status from paused to open", "open", 2),
        ("new-shoe", "Ordered a new shoe", "open", 2),
        ("unseat", "Unseated second", "open", 1),
        ("close", "Closed: status from open to closed", "closed", 0),
    ):
        before = player.get(table)["version"]
        assert "required" in submit(operator, f"{TEST}{action}/", player="second").text
        assert player.get(table)["version"] == before
        submit(operator, f"{TEST}{action}/", player="second", reason="Because")
        assert (player.get(table)["status"], len(player.get(table)["seats"])) == (status, seated)
        assert last_logged() == ("boss", "test", f"{logged}. Reason: Because")
    staff.patch(table, status="open", reason="By API")
    assert last_logged() == ("boss", "test", "Changed status from closed to open. Reason: By API")


def test_a_void_never_lands_on_the_next_round(operator, staff, player):
    table = real_table(staff, "KD 9S QD 9H " * 2)
    sit_and_bet(table, player)
    shown = form_values(operator.get(f"{TEST}void/"))
    player.post(f"{table}/stand")
    player.post(f"{table}/bet", amount=5)
    assert "Round 1 is not running" in submit(operator, f"{TEST}void/", shown, reason="Late").text
    assert last_logged()[2] == "Opened."
    submit(operator, f"{TEST}void/", reason="Misdeal")
    assert (player.get(table)["seats"][0]["stake"], last_logged()[2]) == ("110.00", "Voided round 2. Reason: Misdeal")


def test_nobody_voids_a_round_that_they_play_in(operator, staff, player):
    table = real_table(staff, "KD 9S 6D 9H " * 2, bet_seconds=1)
    sit_and_bet(table, staff)
    assert "You play in this round" in submit(operator, f"{TEST}void/", reason="A bad hand").text
    assert staff.post(f"{table}/stand")["you"]["last_result"]["net"] == "-10.00"
    sit_and_bet(table, player)
    let_pass(table, 2)
    apply_overdue_deadlines("test")
    submit(operator, f"{TEST}void/", reason="A round that they sit out")
    assert player.get(f"{table}/rounds/2")["void"]


def test_a_rounds_page_has_every_card_move_time_out_and_payment_in_order(operator, staff, player):
    table = real_table(staff, "8D AS 8C 6H 3D KD 9C", insurance=True)
    sit_and_bet(table, player)
    for action, body in (("insurance", {"take": True}), ("split", {}), ("double", {})):
        player.post(f"{table}/{action}", **body)
    page = f"/admin/tables/round/{Round.objects.get().pk}/change/"
    assert "still running" in operator.get(page).text
    let_pass(table, 600)
    Deadlines().sweep()
    steps = [
        "first bets 10.00", "first gets 8D", "The dealer gets 6H. (face down)", "insurance for 5.00",
        "first loses on insurance: 5.00", "transfer", "first splits for 10.00", "first doubles", "first gets KD",
        "first (hand 2) runs out of time", "The dealer shows AS 6H: 17", "first wins: 20.00", "transfer",
        "first (hand 2) pushes", "Round 1 is settled",
    ]  # fmt: skip
    assert re.search(".*".join(map(re.escape, steps)), words(operator.get(page)))


@pytest.mark.parametrize("was_used", [False, True])
def test_only_a_table_without_history_can_be_deleted(operator, staff, player, was_used):
    table = real_table(staff)
    if was_used:
        player.post(f"{table}/join")
        player.post(f"{table}/leave")
    operator.post(FLOOR, {"action": "delete_selected", "_selected_action": "test", "post": "yes"})
    assert operator.post(f"{TEST}delete/", {"post": "yes"}).status_code == (403 if was_used else 302)
    assert Table.objects.exists() == was_used


@pytest.mark.parametrize(("action", "status"), [("pause", "open"), ("resume", "paused")])
def test_an_old_form_does_not_reopen_a_closed_table(operator, staff, action, status):
    table = real_table(staff)
    staff.patch(table, status=status)
    shown = form_values(operator.get(f"{TEST}{action}/"))
    staff.patch(table, status="closed")
    assert "has become closed" in submit(operator, f"{TEST}{action}/", shown, reason="Late").text
    assert staff.get(table)["status"] == "closed"
    submit(operator, f"{TEST}resume/", reason="Meant")
    assert staff.get(table)["status"] == "open"


def test_void_and_unseat_are_offered_only_where_they_can_be_done(operator, staff, player):
    def offered():
        return re.findall(r"/(void|unseat)/", operator.get(f"{TEST}live/?part").text)

    table = real_table(staff, "KD 9S QD 9H")
    assert (offered(), "No round is running" in operator.get(f"{TEST}void/").text) == ([], True)
    sit_and_bet(table, player)
    assert offered() == ["unseat", "void"]
    assert "first (seat 1): 10.00 bet on the hand goes back" in operator.get(f"{TEST}void/").text


@pytest.mark.parametrize("table_id", ["min_25", "a_22_40", "x_5f"])
def test_an_id_that_looks_escaped_has_all_its_pages(operator, table_id):
    submit(operator, f"{FLOOR}add/", name="Odd", slug=table_id)
    live = re.search(r'href="([^"]*/live/)"', operator.get(FLOOR).text)[1]
    assert submit(operator, live.replace("live", "pause"), reason="Why not").url == live
    pages = [operator.get(link) for link in re.findall(rf'href="({FLOOR}[^"]+)"', operator.get(live).text)]
    assert {page.status_code for page in pages} == {200}
    assert "Paused: status from open to paused. Reason: Why not" in pages[-1].text
