"""Changing an app's settings. The API and the admin both come here."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from django.db import IntegrityError

from accounts.integrations.services.users import lock_app
from accounts.models import USER_RIGHTS, App
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.errors import ServiceError, combined
from tables.engine import management
from tables.models import Table
from tables.play.services.changes import change_table
from tables.play.store.parent_tables import named_parent
from tables.tournaments.services.ending import cancel_all_of

AMOUNTS = ("starting_bankroll", "refill_below", "refill_to")
CURRENCY = ("currency", "whole_amounts")


def usual_table_id(typed: str, app_id: int | None) -> str:
    """Return the id of the table that `@me` would be like. An app may name its own tables, and public ones."""
    try:
        return named_parent(typed, app_id, against_house=True).id or ""
    except ServiceError:
        where = "of this app or the public" if app_id else "of the public"
        raise ServiceError("usual_table_not_open", field="usual_table", table=typed, where=where) from None


def apply_settings(app: App, wanted: Mapping[str, Any]) -> list[str]:
    """Put settings on `app` without saving it, and return the names of those that changed. Raise if any is wrong."""
    wanted = dict(wanted)
    if "users_may" in wanted:
        wanted["users_may"] = [right for right in USER_RIGHTS if right in wanted["users_may"]]
    if "origins" in wanted:
        wanted["origins"] = list(dict.fromkeys(wanted["origins"]))
    # The table is checked only if it changes, so that the other settings can be saved while it is closed.
    if wanted.get("usual_table") and wanted["usual_table"] != app.usual_table:
        wanted["usual_table"] = usual_table_id(wanted["usual_table"], app.pk)
    changed = [name for name, value in wanted.items() if value != getattr(app, name)]
    for name in changed:
        setattr(app, name, wanted[name])

    errors = []
    if (fixed := [name for name in CURRENCY if name in changed]) and app.pk and app.players.exists():
        errors += [ServiceError("app_has_players", field=name) for name in fixed]
    elif app.whole_amounts:
        errors += [ServiceError("amount_not_whole", field=name) for name in AMOUNTS if (getattr(app, name) or 0) % 100]
    if app.refill_below is not None and app.refill_to is not None and app.refill_to < app.refill_below:
        errors.append(ServiceError("refill_takes_away", field="refill_to"))
    if errors:
        raise combined(errors)
    return changed


def change_settings(app_id: int, wanted: Mapping[str, Any]) -> App:
    with write_transaction():
        app = lock_app(app_id)  # no player or listed table can be made until this commits
        changed = apply_settings(app, wanted)
        try:
            app.save(update_fields=changed)
        except IntegrityError:
            raise ServiceError("app_name_taken", field="name") from None
        if any(name in changed for name in CURRENCY):
            cancel_all_of(app_id)  # their amounts may not suit the new currency
            is_own = app.currency == App.Currency.OWN
            adopt = partial(management.adopt_currency, own_currency=is_own, whole_amounts=app.whole_amounts)
            for table_id in list(Table.objects.filter(app=app, deleted=False).values_list("pk", flat=True)):
                change_table(table_id, adopt)
    return app
