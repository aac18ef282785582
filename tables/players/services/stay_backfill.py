"""Creates `Stay` rows for data stored by an earlier release, so that erasing a player reads only their own records.

The old events, round logs and stored responses are each read once, a batch at a time while play goes on.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import msgspec
from django.db.models import F, QuerySet, TextField
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from accounts.models import Erasure, Player
from blackjack_api.core.db.batches import Batch, Delete, Update
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.idempotency import subject_for_player
from blackjack_api.core.models import IdempotencyRecord
from blackjack_api.core.response_compression import unpack
from blackjack_api.values.times import to_milliseconds
from tables.models import Event, Round, Stay, StayBackfill, Table
from tables.models.policies import TAKES_JOINS

EVENTS, ROUNDS, RESPONSES = 2000, 200, 500  # in one batch
_EVENTS_APART = 200  # mentions that are closer than this make one stay
_NO_EVENTS, _NO_ROUNDS = {"first_event": 1, "last_event": 0}, {"first_round": 1, "last_round": 0}
_SUBJECTS = Update(
    IdempotencyRecord, "player_id key subject version", key="player_id key", where="core_idempotencyrecord.body <> ''"
)
_DELETE_RESPONSE = Delete(IdempotencyRecord, "player_id key")


class _Mention(NamedTuple):
    name: str
    at: int
    table: str
    number: int  # of the event or the round


class _NameHolders:
    """Finds who had a username at a given time. A deleted player may have had it before its present holder."""

    def __init__(self, names: Iterable[str]) -> None:
        wanted = set(names)
        holders = list(Player.objects.filter(username__in=wanted).values_list("username", "joined_at", "pk"))
        # Erasures are read second, so that a player who is deleted between the two queries is still found.
        erasures = Erasure.objects.annotate(name=Cast(KT("names__0"), TextField())).filter(name__in=wanted)
        holders += erasures.values_list("name", "player__joined_at", "player")
        self._holders = defaultdict(list)
        for name, joined_at, player in sorted(holders, key=lambda holder: holder[1]):
            self._holders[name].append((to_milliseconds(joined_at), player))

    def holder(self, name: str, at: int) -> int | None:
        if not (holders := self._holders.get(name)):
            return None
        return next((player for since, player in reversed(holders) if since <= at), holders[0][1])


def _names_in(value: Any) -> Iterator[str]:
    """Yield the usernames in an event, or in a view of a table."""
    parts = [value, value.get("dealer"), *value.get("results", ()), *value.get("seats", ())]
    yield from (part["player"] for part in parts if isinstance(part, dict) and part.get("player"))
    yield from value.get("queue", ())


def _shared_tables(mentions: list[_Mention]) -> dict[str, tuple[int, int]]:
    """Map each mentioned table that players can join to its latest round, and the first event of its latest bets."""
    tables = Table.objects.filter(TAKES_JOINS, pk__in={each.table for each in mentions})
    return {row[0]: row[1:] for row in tables.values_list("pk", "state__round", "state__first_event")}


def _runs(mentions: list[_Mention], tables: Iterable[str], apart: int) -> list[list[Any]]:
    """Group nearby mentions into runs, each as [player, table, first number, last number]."""
    names, wanted = _NameHolders(each.name for each in mentions), set(tables)
    found = {(names.holder(each.name, each.at), each.table, each.number) for each in mentions if each.table in wanted}
    runs: list[list[Any]] = []
    for player, table, number in sorted(each for each in found if each[0]):
        if runs and runs[-1][:2] == [player, table] and number - runs[-1][3] <= apart:
            runs[-1][3] = number
        else:
            runs.append([player, table, number, number])
    return runs


def _stays_by_event(mentions: list[_Mention]) -> list[Stay]:
    tables, stays = _shared_tables(mentions), []
    for player, table, first, last in _runs(mentions, tables, _EVENTS_APART):
        latest, first_bet = tables[table]
        # A round that is still open has no log to be read yet, and will get these events.
        rounds = {"first_round": latest, "last_round": latest + 1} if last >= first_bet else _NO_ROUNDS
        stays.append(Stay(player_id=player, table_id=table, first_event=first, last_event=last, **rounds))
    return stays


def _from_events(rows: list[Any], _: Batch) -> list[Stay]:
    return _stays_by_event([_Mention(name, at, *key) for *key, at, data in rows for name in _names_in(data)])


def _from_rounds(rows: list[Any], _: Batch) -> list[Stay]:
    events = [(key, event) for *key, log in rows for event in log or ()]
    mentions = [_Mention(name, event["at"], *key) for key, event in events for name in _names_in(event["data"])]
    return [
        Stay(player_id=player, table_id=table, first_round=first, last_round=last, **_NO_EVENTS)
        for player, table, first, last in _runs(mentions, _shared_tables(mentions), 1)
    ]


def _from_responses(rows: list[Any], batch: Batch) -> list[Stay]:
    """Find stays in stored responses, and record what each shows. An admin form's is only a URL, and is skipped."""
    responses = [
        ({"player_id": holder, "key": key}, to_milliseconds(created_at), msgspec.json.decode(text))
        for holder, key, created_at, subject, body in rows
        if not subject and (text := unpack(body)).startswith(b"{")
    ]
    names, mentions = _NameHolders(response.get("username", "") for _, _, response in responses), []
    shown = Table.objects.filter(pk__in={response.get("id") for _, _, response in responses})
    existing = set(shown.values_list("pk", flat=True))
    for key, at, response in responses:
        if "version" in response and response["id"] not in existing:  # a practice table's responses go with it
            batch.add(_DELETE_RESPONSE, [key])
        elif "version" in response:
            batch.add(_SUBJECTS, [key | {"subject": response["id"], "version": response["version"]}])
            mentions += [_Mention(name, at, response["id"], response["version"]) for name in _names_in(response)]
        elif player := names.holder(response.get("username", ""), at):
            batch.add(_SUBJECTS, [key | {"subject": subject_for_player(player), "version": 0}])
    return _stays_by_event(mentions)


def _rows_after(rows: QuerySet[Any], columns: str, place: list[Any] | None, limit: int) -> list[Any]:
    """Return the next rows, ordered by the first two columns. One query with an OR could not use the index."""
    major, minor, *_ = names = columns.split()
    found = rows.order_by(major, minor).values_list(*names)
    if place is None:
        return list(found[:limit])
    rest = list(found.filter(**{major: place[0], f"{minor}__gt": place[1]})[:limit])
    return rest + list(found.filter(**{f"{major}__gt": place[0]})[: limit - len(rest)])


def fill_in_stays() -> bool:
    """Process one batch of old records. Returns whether there was anything to do."""
    if (backfill := StayBackfill.objects.first()) is None:
        return False
    # Events before rounds: a round is either open while its events are read, or settled before the logs are.
    sources: list[tuple[QuerySet[Any], str, int, Callable[[list[Any], Batch], list[Stay]]]] = [
        (Event.objects.all(), "table_id number at data", EVENTS, _from_events),
        (Round.objects.all(), "table_id number log", ROUNDS, _from_rounds),
        (IdempotencyRecord.objects.all(), "player_id key created_at subject body", RESPONSES, _from_responses),
    ]
    source, columns, limit, find_stays = sources[backfill.source]
    rows, batch = _rows_after(source, columns, backfill.place, limit), Batch()
    stays, is_finished = find_stays(rows, batch), len(rows) < limit
    progress = {"source": backfill.source + is_finished, "place": None if is_finished else rows[-1][:2]}
    with write_transaction():
        if StayBackfill.objects.filter(batches=backfill.batches).update(batches=F("batches") + 1, **progress):
            Stay.objects.bulk_create(stays)
            batch.flush()
            if progress["source"] == len(sources):
                StayBackfill.objects.all().delete()
                Erasure.objects.update(step=0, place=None)  # each may have stays that it has not seen
    return True
