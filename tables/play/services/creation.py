"""Storing a new table with its first shoe."""

from collections.abc import Iterable
from typing import Any

from django.db import IntegrityError, transaction

from accounts.models import App
from blackjack_api.core.db.identity import read_seed_epoch
from blackjack_api.core.db.sql import read_clock
from blackjack_api.core.service_settings import is_under_maintenance
from blackjack_api.values.times import to_datetime
from tables.engine.flow import advance
from tables.engine.management import check_rules
from tables.engine.rules import TableRules
from tables.engine.shoe import new_shoe
from tables.engine.state import State
from tables.engine.variants import VARIANTS
from tables.models import Table
from tables.play.services.changes import Change, Command
from tables.play.store.shoes import StoredShoes
from tables.play.store.states import Snapshot


def start_table(table: Table, ids: Iterable[str], rules: TableRules, prepare: Command, **extra: Any) -> Snapshot | None:
    """Store a new table under the first free one of `ids`, or return None. `extra` has more fields of its state."""
    now = read_clock()
    table.status, table.state, table.events_since = "open", {}, now
    table.created_at = table.changed_at = to_datetime(now)
    if not any(_insert(table, table_id) for table_id in ids):
        return None
    shoes = StoredShoes(table.pk)
    shoe = new_shoe(rules, 1, shoes.commit_to_seed(1), shoes.commit_to_seed(2))
    state: State[Any] = State(id=table.pk, name=table.name, rules=rules, shoe=shoe, owner=table.owner_id, **extra)
    state.app, state.seed_epoch = table.app_id, read_seed_epoch()
    state.maintenance = state.maintenance_announced = is_under_maintenance()
    state.external_id, state.group = table.external_id, table.group
    if table.app_id:
        app = App.objects.get(pk=table.app_id)
        state.own_currency, state.whole_amounts = app.currency == App.Currency.OWN, app.whole_amounts
    if not state.policies.rules.inherited:
        check_rules(VARIANTS[table.variant], state, rules)
    change = Change(Snapshot(VARIANTS[table.variant], state, now), shoes=shoes)
    prepare(change.game)
    advance(change.game)
    change.save()
    return change.snapshot


def _insert(table: Table, table_id: str) -> bool:
    table.pk = table_id
    try:
        with transaction.atomic():
            table.save(force_insert=True)
    except IntegrityError:
        return False
    return True
