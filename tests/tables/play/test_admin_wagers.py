"""Boxes, free chips, bonuses and side bets in the records, and each wager in the report."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.core.management import call_command
from django.db import connection

from tables.engine import management
from tables.models import DayTally, Round
from tables.play.services.changes import change_table
from tests.support.admin_pages import FLOOR, REPORT, download, words
from tests.support.callers import sit_and_bet
from tests.support.stored import real_table, stack_cards

STORY = "/admin/tables/round/at/test/1/"
HANDS = "/admin/tables/hand/"


def by_wager(operator):
    header, *rows = download(operator, format="wagers-csv")
    assert header[:5] == ["Day", "Table", "Name", "Wager", "Hands"]
    return {row[3]: row[4:] for row in rows}


@pytest.fixture
def played(staff, player):
    """Two boxes win with a pair on the second, and lose their insurance."""
    table = real_table(staff, "KS QH AC 9D QH 7D", boxes=2, insurance=True, side_bets="perfect_pairs")
    player.post(f"{table}/join", buy_in=500)
    player.post(f"{table}/bet", amount=10, boxes=2, side={"perfect_pairs": 1})
    player.post(f"{table}/insurance", take=True)
    player.post(f"{table}/stand")
    player.post(f"{table}/stand")
    return table


def test_each_wager_is_set_beside_its_own_expectation(operator, played):
    assert by_wager(operator) == {
        "hand": ["2", "20.00", "-20.00", "-100.00", "0.36"],
        "insurance": ["", "10.00", "10.00", "100.00", "7.40"],
        "perfect_pairs": ["", "2.00", "-24.00", "-1200.00", "6.11"],
    }
    assert download(operator)[1][3:] == ["2", "32.00", "-34.00", "-106.25", "2.92"]
    assert words(operator.get(REPORT)).count("Perfect Pairs 2.00 -24.00 -1200.00 6.11") == 3
    (table,) = operator.get(FLOOR).context["cl"].result_list
    assert (table.hands_today, table.house_net_today) == (2, -3400)


def test_rules_count_for_the_rounds_dealt_under_them_and_old_tallies_are_split_alike(operator, staff, player, played):
    before = by_wager(operator)
    for rules in ({"decks": 1, "side_bets": "perfect_pairs.perfect=30"}, {"max_bet": 50}, {"decks": 6}):
        staff.patch(played, rules=rules)
        assert rules.get("decks") != 1 or by_wager(operator) == before
        stack_cards(played, "KS 9C QS 9H")
        player.post(f"{played}/bet", amount=10, side={"perfect_pairs": 1})
        if rules == {"decks": 6}:
            staff.patch(played, rules={"decks": 2})  # it waits for the end of the round, which a void brings
            change_table("test", management.void)
        else:
            player.post(f"{played}/stand")
    found = by_wager(operator)
    assert found["hand"] == ["4", "40.00", "-40.00", "-100.00", "0.10"]  # between 0.36 and -0.16
    assert found["perfect_pairs"] == ["", "4.00", "-22.00", "-550.00", "26.58"]  # between 6.11 and 47.06
    assert DayTally.objects.filter(wager="hand").count() == 2
    call_command("audit")

    for row in Round.objects.all():  # uncompressed, as they were when the migration ran
        row.save(update_fields=["rules"])
    migration = import_module("tables.migrations.0011_day_tallies_by_wager")
    migration.count_again(None, SimpleNamespace(connection=connection))
    assert (by_wager(operator), DayTally.objects.count()) == (found, 5)
    call_command("audit")


def test_the_records_tell_of_boxes_and_side_bets(operator, played):
    hands = words(operator.get(HANDS))
    assert "hand, box 2 QH QH 10.00 stood win 10.00" in hands
    assert "Perfect Pairs, box 2 QH QH 1.00 - win (perfect) 25.00" in hands
    story = words(operator.get(STORY, follow=True))
    assert "2 Perfect Pairs on QH QH 1.00 win (perfect) 25.00" in story
    assert "side bets: Perfect Pairs" in story
    assert "Perfect Pairs, box 2 · bet 1.00 · net 25.00 (perfect)" in words(operator.get(f"{FLOOR}test/live/"))


@pytest.mark.parametrize(
    ("variant", "cards", "move", "shown"),
    [
        ("freebet", "6S 9C 5H 9H KD", "double", "10.00 + 10.00 free"),
        ("spanish21", "6S 9C 7S 9H 8S", "hit", "win (678 spades) 30.00"),
    ],
)
def test_the_records_tell_of_free_chips_and_bonuses(operator, staff, player, variant, cards, move, shown):
    sit_and_bet(table := real_table(staff, cards, variant=variant), player)
    player.post(f"{table}/{move}")
    assert shown in words(operator.get(HANDS))
    assert shown in words(operator.get(STORY, follow=True))
