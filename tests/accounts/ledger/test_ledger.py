import pytest
from django.db import IntegrityError, connection, transaction

from accounts.models import Account, Transfer
from tests.support.callers import sit_and_bet
from tests.support.stored import real_table


@pytest.mark.parametrize("statement", ["UPDATE accounts_transfer SET amount = 1", "DELETE FROM accounts_transfer"])
def test_after_all_migrations_the_ledger_is_append_only(player, statement):
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(statement)


def test_the_database_refuses_a_bankroll_below_zero(player):
    with pytest.raises(IntegrityError), transaction.atomic():
        Account.objects.filter(player__username=player.name).update(balance=-1)


def test_a_visit_to_a_table_is_in_the_ledger_to_the_cent(staff, player):
    table = real_table(staff, "KD 9S QD 9H")
    sit_and_bet(table, player, amount="10.25")
    player.post(f"{table}/top-up", amount=5)
    assert (player.get("/me")["bankroll"], player.get("/me")["in_play"]) == ("895.00", "105.00")
    assert player.get("/me")["tables"] == ["test"]
    player.post(f"{table}/stand")
    player.post(f"{table}/leave")
    assert [(line["kind"], line["amount"], line["balance"]) for line in player.all_of("/me/ledger?limit=3")] == [
        ("cash_out", "115.25", "1010.25"),
        ("top_up", "-5.00", "895.00"),
        ("buy_in", "-100.00", "900.00"),
        ("grant", "1000.00", "1000.00"),
    ]
    assert Account.objects.get(key="house:test").balance == -1025
    assert (player.get("/me")["in_play"], player.get("/me")["tables"]) == ("0.00", [])


def test_practice_chips_never_enter_it(player):
    table = player.open_table("KD 9S QD 9H")
    sit_and_bet(table, player, buy_in=5000)
    assert (player.get("/me")["bankroll"], player.get("/me")["in_play"]) == ("1000.00", "0.00")
    player.post(f"{table}/stand")
    player.post(f"{table}/leave")
    assert list(Transfer.objects.values_list("kind", flat=True)) == ["grant"]
