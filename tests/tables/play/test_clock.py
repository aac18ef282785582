from tables.models import Table
from tables.play.services.deadlines import Deadlines
from tests.support.callers import sit_and_bet
from tests.support.stored import let_pass, table_id


def test_a_sweep_takes_only_what_is_due(player):
    due, not_due = player.open_table("KD 9S QD 9H"), player.open_table("KD 9S QD 9H")
    sit_and_bet(due, player)
    sit_and_bet(not_due, player)
    let_pass(due, 601)
    assert (Deadlines().sweep(), Deadlines().sweep()) == (1, 0)
    assert (player.get(due)["phase"], player.get(not_due)["phase"]) == ("betting", "playing")


def test_a_broken_table_is_logged_and_put_off_and_the_rest_go_on(player, caplog):
    broken, sound = player.open_table("KD 9S QD 9H"), player.open_table("KD 9S QD 9H")
    for table, seconds in ((broken, 700), (sound, 601)):
        sit_and_bet(table, player)
        let_pass(table, seconds)
    Table.objects.filter(pk=table_id(broken)).update(state={})
    assert (Deadlines().sweep(), Deadlines().sweep()) == (2, 0)
    assert player.get(sound)["phase"] == "betting"
    assert caplog.text.count(f"table {table_id(broken)}") == 1
