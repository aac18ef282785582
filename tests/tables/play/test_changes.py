import pytest
from django.apps import apps

from accounts.models import Player
from blackjack_api.core.action_log import log_action
from blackjack_api.values.errors import ServiceError
from tables.audit import run_audit
from tables.engine import commands
from tables.models import Table
from tables.play.services.changes import change_table
from tests.support.callers import sit_and_bet
from tests.support.stored import let_pass, real_table, table_id


def every_row():
    return {model: list(model.objects.order_by("pk").values()) for model in apps.get_models()}


def deal_then_refuse(player_id):
    """It moves a bankroll, shuffles a shoe, deals and writes a row of its own, and only then refuses."""

    def command(game):
        commands.top_up(game, player_id, 50_00)
        commands.bet(game, player_id, 10_00)
        assert game.state.shoe.position >= 4
        log_action(player_id, Table, game.state.id, "Dealt")
        raise ServiceError("move_not_allowed", message="Too late.")

    return command


def test_a_command_that_refuses_after_changing_the_state_leaves_no_trace(staff, player):
    table = staff.open_table(practice=False)
    player.post(f"{table}/join", buy_in=100)
    player_id, before = Player.objects.get(username=player.name).pk, every_row()
    with pytest.raises(ServiceError, match="Too late"):
        change_table(table_id(table), deal_then_refuse(player_id), caller=player_id)
    assert every_row() == before


def test_a_time_out_that_came_before_a_refused_command_stands(staff, player):
    table = real_table(staff, "KD 9S QD 9H")
    sit_and_bet(table, player)
    let_pass(table, 601)
    player_id = Player.objects.get(username=player.name).pk
    with pytest.raises(ServiceError, match="Too late"):
        change_table(table_id(table), deal_then_refuse(player_id), caller=player_id)
    view = player.get(table)
    assert (view["round"], view["phase"], view["seats"][0]["stake"]) == (1, "betting", "110.00")
    assert run_audit() == []
