"""Rewriting the events, rounds, hands and stored answers that name a deleted player, a few at a time."""

from functools import cached_property
from typing import Any

import msgspec
from django.db.models import F, QuerySet

from accounts.models import Player
from blackjack_api.core.db.batches import Batch, Update
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.core.idempotency import subject_for_player
from blackjack_api.core.models import IdempotencyRecord
from blackjack_api.core.response_compression import pack, unpack
from blackjack_api.values.times import to_milliseconds
from tables.models import Event, Hand, Round, Stay, Table
from tables.models.policies import BY_INVITE
from tables.players.services.log_erasure import TABLE_NAME

EVENTS, ROUNDS, ANSWERS = 500, 25, 100  # in one step, during which the table may have to wait

_EVENTS = Update(Event, "table_id number data", key="table_id number")
_LOGS = Update(Round, "id log", key="id")
_ANSWERS = Update(IdempotencyRecord, "player_id key body subject", key="player_id key")


def _last_of(rows: QuerySet[Any], column: str, first: int, last: int, most: int) -> int:
    """Where a batch of about `most` rows ends. The numbers have gaps, since old rows are pruned."""
    numbers = rows.filter(**{f"{column}__range": (first, last)}).order_by(column).values_list(column, flat=True)
    return next(iter(numbers[most - 1 : most]), last)


class RecordEraser:
    def __init__(self, player: Player, name: str) -> None:
        """`name` is the username that they had. `player` has the new one."""
        self._player, self._name = player, name

    @cached_property
    def _owned(self) -> set[str]:
        return set(Table.objects.filter(BY_INVITE, owner=self._player).values_list("pk", flat=True))

    @cached_property
    def _renamed_at(self) -> int:
        """From when the name may be someone else's."""
        successor = Player.objects.named(self._name).exclude(pk=self._player.pk).first()
        return to_milliseconds(successor.joined_at) if successor else 2**62

    def _scrub(self, value: Any, *, is_owned: bool = False) -> Any:
        """An event, a log or an answer, without the names."""
        if isinstance(value, list):
            return [self._scrub(each, is_owned=is_owned) for each in value]
        if not isinstance(value, dict):
            return value
        alias, clean = self._player.username, {key: self._scrub(each, is_owned=is_owned) for key, each in value.items()}
        if value.get("player") == self._name:
            clean |= dict.fromkeys(value.keys() & {"player", "display_name"}, alias)
        if self._name in value.get("queue", ()):
            for names in (clean["queue"], clean.get("queue_display_names", clean["queue"])):
                names[value["queue"].index(self._name)] = alias
        if is_owned and (value.get("type") == "changed" or {"seats", "name"} <= value.keys()):
            clean["name"] = TABLE_NAME
        return clean

    def scrub_part_of(self, stay: Stay) -> None:
        """The stay shrinks by what has been done, and goes with the last of it."""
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
        """With the answers that show the table at these versions. Returns the last number that it did."""
        # This locks the table against another erasure, and against a move that would copy these events into a log.
        # It is a write so that a move which has read them without the lock starts again.
        Table.objects.filter(pk=table_id).update(version=F("version"))
        events, answers = Event.objects.filter(table=table_id), IdempotencyRecord.objects.filter(subject=table_id)
        last = _last_of(answers, "version", first, _last_of(events, "number", first, last, EVENTS), ANSWERS)
        batch, is_owned = Batch(), table_id in self._owned
        for number, data in events.filter(number__range=(first, last)).values_list("number", "data"):
            if (clean := self._scrub(data, is_owned=is_owned)) != data:
                batch.add(_EVENTS, [{"table_id": table_id, "number": number, "data": clean}])
        for row in _locked(answers.filter(version__range=(first, last))):
            if row["body"] and (clean := self._scrub(view := _read(row), is_owned=is_owned)) != view:
                batch.add(_ANSWERS, [row | {"body": pack(msgspec.json.encode(clean))}])
        batch.flush()
        return last

    def _scrub_rounds(self, table_id: str, first: int, last: int, last_event: int) -> int:
        """With their hands. Returns the last number that it did."""
        rounds = Round.objects.filter(table=table_id)
        last = _last_of(rounds, "number", first, last, ROUNDS)
        logs = rounds.filter(number__range=(first, last), settled_at__isnull=False).order_by("number")
        batch, is_owned = Batch(), table_id in self._owned
        for pk, log in logs.select_for_update(no_key=True).values_list("pk", "log"):
            # The last round reaches beyond the stay, perhaps to somebody who has taken the name.
            clean = [
                self._scrub(event, is_owned=is_owned)
                if event["number"] <= last_event or event["at"] < self._renamed_at
                else event
                for event in log or ()
            ]
            if log and clean != log:
                batch.add(_LOGS, [{"id": pk, "log": clean}])
        batch.flush()
        hands = Hand.objects.filter(table=table_id, round__range=(first, last)).values_list("pk", "player", "name")
        own = [pk for pk, player, name in hands if player == self._player.pk and name != self._player.username]
        Hand.objects.filter(pk__in=own).update(name=self._player.username)
        return last

    def scrub_responses_about_bankroll(self) -> bool:
        """Staff and apps have these, from their credits and debits. Returns whether there may be more."""
        names = dict.fromkeys(("username", "display_name", "external_id"), self._player.username) | {"reason": ""}
        batch = Batch()
        with write_transaction():
            rows = _locked(IdempotencyRecord.objects.filter(subject=subject_for_player(self._player.pk)), ANSWERS)
            for row in rows:
                clean = row["body"] and {field: names.get(field, value) for field, value in _read(row).items()}
                batch.add(_ANSWERS, [row | {"body": clean and pack(msgspec.json.encode(clean)), "subject": None}])
            batch.flush()
        return len(rows) == ANSWERS


def _locked(answers: QuerySet[IdempotencyRecord], most: int | None = None) -> list[Any]:
    """So that one which expires meanwhile does not get its body back."""
    return list(answers.select_for_update(no_key=True).values("player_id", "key", "body", "subject")[:most])


def _read(answer: dict[str, Any]) -> Any:
    return msgspec.json.decode(unpack(answer["body"]))
