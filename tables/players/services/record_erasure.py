"""Rewrites the events, rounds, hands and stored responses that name a deleted player, a few at a time."""

from functools import cached_property
from typing import Any

import msgspec
from django.db.models import F, QuerySet

from accounts.models import Player
from blackjack_api.core import history_compression
from blackjack_api.core.db.batches import Batch, Update
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.idempotency import subject_for_player
from blackjack_api.core.models import IdempotencyRecord
from blackjack_api.core.response_compression import pack, unpack
from blackjack_api.values.times import to_milliseconds
from tables.models import Event, Hand, Round, Stay, Table
from tables.models.policies import BY_INVITE
from tables.players.services.log_erasure import DELETED_TABLE_NAME

EVENTS, ROUNDS, RESPONSES = 500, 25, 100  # in one step, during which the table may have to wait

_EVENTS = Update(Event, "table_id number data earlier", key="table_id number")
_LOGS = Update(Round, "id log", key="id")
_RESPONSES = Update(IdempotencyRecord, "player_id key body subject", key="player_id key")


def _batch_end(rows: QuerySet[Any], column: str, first: int, last: int, limit: int) -> int:
    """Return the last number of a batch of about `limit` rows. The numbers have gaps, since old rows are pruned."""
    numbers = rows.filter(**{f"{column}__range": (first, last)}).order_by(column).values_list(column, flat=True)
    return next(iter(numbers[limit - 1 : limit]), last)


class RecordEraser:
    def __init__(self, player: Player, names: list[str]) -> None:
        """`names` are all the usernames that the player had. `player` already has the anonymous one."""
        self._player, self._names = player, names

    @cached_property
    def _owned(self) -> set[str]:
        return set(Table.objects.filter(BY_INVITE, owner=self._player).values_list("pk", flat=True))

    @cached_property
    def _name_reused_at(self) -> int:
        """The time from which one of the names may belong to someone else."""
        successors = (Player.objects.named(name).exclude(pk=self._player.pk).first() for name in self._names)
        return min((to_milliseconds(each.joined_at) for each in successors if each), default=2**62)

    def _scrub(self, value: Any, *, is_owned: bool = False) -> Any:
        """Return a copy of an event, a round log or a response without the player's names."""
        if isinstance(value, list):
            return [self._scrub(each, is_owned=is_owned) for each in value]
        if not isinstance(value, dict):
            return value
        alias, clean = self._player.username, {key: self._scrub(each, is_owned=is_owned) for key, each in value.items()}
        if value.get("player") in self._names:
            clean |= dict.fromkeys(value.keys() & {"player", "display_name"}, alias)
        for name in (each for each in self._names if each in value.get("queue", ())):
            for names in (clean["queue"], clean.get("queue_display_names", clean["queue"])):
                names[value["queue"].index(name)] = alias
        if is_owned and (value.get("type") == "changed" or {"seats", "name"} <= value.keys()):
            clean["name"] = DELETED_TABLE_NAME
        return clean

    def scrub_part_of(self, stay: Stay) -> None:
        """Scrub one batch of a stay's records. The stay shrinks by that batch, and is deleted after the last one."""
        last_event, last_round = stay.last_event or 0, stay.last_round or 0
        with write_transaction():
            # Events come before rounds, whose logs are copied from them.
            if stay.first_event <= last_event:
                stay.first_event = self._scrub_events(stay.table_id, stay.first_event, last_event) + 1
            if stay.first_event > last_event and stay.first_round <= last_round:
                stay.first_round = self._scrub_rounds(stay.table_id, stay.first_round, last_round, last_event) + 1
            row = Stay.objects.filter(pk=stay.pk)
            if stay.first_event > last_event and stay.first_round > last_round:
                row.delete()
            else:
                row.update(first_event=stay.first_event, first_round=stay.first_round)

    def _scrub_events(self, table_id: str, first: int, last: int) -> int:
        """Scrub a batch of events, and the responses that show those versions. Returns the last number scrubbed."""
        # This locks the table against another erasure, and against a move that would copy these events into a log.
        # It is a write so that a move which has read them without the lock starts again.
        Table.objects.filter(pk=table_id).update(version=F("version"))
        events, responses = Event.objects.filter(table=table_id), IdempotencyRecord.objects.filter(subject=table_id)
        last = _batch_end(responses, "version", first, _batch_end(events, "number", first, last, EVENTS), RESPONSES)
        batch, is_owned = Batch(), table_id in self._owned
        for event in events.filter(number__range=(first, last)).values("table_id", "number", "data", "earlier"):
            if (clean := self._scrub(event, is_owned=is_owned)) != event:
                earlier = clean["earlier"] and history_compression.pack(clean["earlier"])
                batch.add(_EVENTS, [clean | {"earlier": earlier}])
        for row in _locked(responses.filter(version__range=(first, last))):
            if row["body"] and (clean := self._scrub(view := _decode_body(row), is_owned=is_owned)) != view:
                batch.add(_RESPONSES, [row | {"body": pack(msgspec.json.encode(clean))}])
        batch.flush()
        return last

    def _scrub_rounds(self, table_id: str, first: int, last: int, last_event: int) -> int:
        """Scrub a batch of rounds and their hands. Returns the last number scrubbed."""
        rounds = Round.objects.filter(table=table_id)
        last = _batch_end(rounds, "number", first, last, ROUNDS)
        logs = rounds.filter(number__range=(first, last), settled_at__isnull=False).order_by("number")
        batch, is_owned = Batch(), table_id in self._owned
        for pk, log in logs.select_for_update(no_key=True).values_list("pk", "log"):
            # The last round reaches beyond the stay, perhaps to somebody who has taken the name.
            clean = [
                self._scrub(event, is_owned=is_owned)
                if event["number"] <= last_event or event["at"] < self._name_reused_at
                else event
                for event in log or ()
            ]
            if log and clean != log:
                batch.add(_LOGS, [{"id": pk, "log": history_compression.pack(clean)}])
        batch.flush()
        hands = Hand.objects.filter(table=table_id, round__range=(first, last)).values_list("pk", "player", "name")
        own = [pk for pk, player, name in hands if player == self._player.pk and name != self._player.username]
        Hand.objects.filter(pk__in=own).update(name=self._player.username)
        return last

    def scrub_bankroll_responses(self) -> bool:
        """Scrub the responses to credits and debits by staff and apps. Returns whether there may be more."""
        names = dict.fromkeys(("username", "display_name", "external_id"), self._player.username) | {"reason": ""}
        batch = Batch()
        with write_transaction():
            rows = _locked(IdempotencyRecord.objects.filter(subject=subject_for_player(self._player.pk)), RESPONSES)
            for row in rows:
                clean = row["body"] and {field: names.get(field, value) for field, value in _decode_body(row).items()}
                batch.add(_RESPONSES, [row | {"body": clean and pack(msgspec.json.encode(clean)), "subject": None}])
            batch.flush()
        return len(rows) == RESPONSES


def _locked(responses: QuerySet[IdempotencyRecord], limit: int | None = None) -> list[Any]:
    """Read and lock stored responses, so that one which expires meanwhile does not get its body back."""
    return list(responses.select_for_update(no_key=True).values("player_id", "key", "body", "subject")[:limit])


def _decode_body(response: dict[str, Any]) -> Any:
    return msgspec.json.decode(unpack(response["body"]))
