"""Taking a deleted player's name out of every record, in small steps that can be repeated and outlast a restart.

They may have stood in any table's queue, which only its events tell. So all that was written in their time is searched.
"""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

import msgspec
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from accounts.models import Erasure, Player
from blackjack_api.api.packed_answers import pack, unpack
from blackjack_api.core.database import write_transaction
from blackjack_api.core.models import IdempotencyRecord, RateCounter
from blackjack_api.values.times import to_milliseconds
from tables.engine import management
from tables.engine.flow import announce_settings
from tables.engine.variant import GameStep
from tables.models import Event, Hand, Round, Table
from tables.services.changes import change_table
from tables.services.log_erasure import TABLE_NAME, erase_player_names, erase_table_names
from tables.store.states import state_of

EVENTS, ROUNDS, HANDS, ANSWERS = 5000, 200, 300, 300  # in one step
ROUNDS_PASSED = 20_000  # in one step, without reading their logs
_SKEW = timedelta(minutes=1)  # between a node's clock and the database's
_UNSEATING = timedelta(seconds=10)  # after the deletion, events that take them from a queue still have the old name
_LONGEST_ROUND = timedelta(days=7)


def erase_names(player: int | None = None) -> bool:
    """One step, for this player or else the one deleted first. Returns whether there was one to take."""
    pending = Erasure.objects.select_related("player").order_by("pk")
    if (erasure := (pending.filter(player=player) if player else pending).first()) is None:
        return False
    steps = _Eraser(erasure).steps
    place = steps[erasure.step](erasure.place)
    unchanged = Erasure.objects.filter(pk=erasure.pk, step=erasure.step)
    with write_transaction():
        if place is not None:
            unchanged.update(place=place)
        elif erasure.step + 1 < len(steps):
            unchanged.update(step=erasure.step + 1, place=None)
        else:
            unchanged.delete()
    return True


class _Eraser:
    """A step takes the place where it stopped, None at first, and returns the next, or None when it is done."""

    def __init__(self, erasure: Erasure) -> None:
        self._player, (self._name, self._display_name) = erasure.player, erasure.names
        assert self._player.deleted_at is not None
        self._until: datetime = self._player.deleted_at
        # Events come before rounds, whose logs are copied from them.
        self.steps: list[Callable[[Any], Any]] = [self._hands, self._tables, self._rounds, self._answers, self._logs]

    @cached_property
    def _owned(self) -> set[str]:
        return set(Table.objects.filter(owner=self._player, private=True).values_list("pk", flat=True))

    @cached_property
    def _renamed_at(self) -> int:
        """From when the name may be someone else's."""
        successor = Player.objects.named(self._name).exclude(pk=self._player.pk).first()
        return to_milliseconds(successor.joined_at) if successor else 2**62

    def _mentioning(self, rows: QuerySet[Any], column: str, *, or_else: Q) -> Any:
        return rows.alias(text=Cast(column, TextField())).filter(Q(text__contains=f'"{self._name}"') | or_else)

    def _scrub(self, value: Any, *, is_owned: bool) -> Any:
        """An event, a log or an answer, without the names."""
        if isinstance(value, list):
            return [self._scrub(each, is_owned=is_owned) for each in value]
        if not isinstance(value, dict) or value.get("hot_seat"):  # those names are not usernames
            return value
        if isinstance(at := value.get("at"), int) and at >= self._renamed_at and not is_owned:
            return value
        alias, clean = self._player.username, {key: self._scrub(each, is_owned=is_owned) for key, each in value.items()}
        for field in ("player", "username"):
            if value.get(field) == self._name:
                clean |= dict.fromkeys(value.keys() & {field, "display_name", "external_id"}, alias)
        if self._name in value.get("queue", ()):
            for names in (clean["queue"], clean.get("queue_display_names", clean["queue"])):
                names[value["queue"].index(self._name)] = alias
        if (is_owned and value.get("type") == "changed") or ("seats" in value and value.get("id") in self._owned):
            clean["name"] = TABLE_NAME
        return clean

    def _hands(self, place: int | None) -> int | None:
        hands = Hand.objects.filter(player=self._player, table__state__hot_seat=False).exclude(
            name=self._player.username
        )
        if not (found := list(hands.values_list("pk", flat=True)[:HANDS])):
            return None
        with write_transaction():
            Hand.objects.filter(pk__in=found).update(name=self._player.username)
        return 0

    def _tables(self, place: tuple[str, int] | None) -> tuple[str, int] | None:
        table_id, after = place or ("", 0)
        in_their_time = Table.objects.filter(app=self._player.app_id, changed_at__gte=self._player.joined_at)
        tables = in_their_time.filter(Q(solo=False) | Q(owner=self._player))
        if (table := tables.filter(**{"pk__gte" if after else "pk__gt": table_id}).order_by("pk").first()) is None:
            return None
        state, after = state_of(table), after if table.pk == table_id else 0
        if state.hot_seat:
            return table.pk, 0
        is_member = state.private and self._player.pk in state.private.members
        if not after and (table.owner_id == self._player.pk or is_member or state.seats_of(self._player.pk)):
            change_table(table.pk, self._scrub_state)
        events = Event.objects.filter(table=table.pk, number__gt=after).order_by("number")
        last = events.values_list("number", flat=True)[EVENTS : EVENTS + 1].first()
        is_owned = table.pk in self._owned
        some = events.filter(number__lte=last) if last else events
        for event in self._mentioning(some, "data", or_else=Q(data__type="changed") if is_owned else Q()):
            if (event.at < self._renamed_at or is_owned) and (
                clean := self._scrub(event.data, is_owned=is_owned)
            ) != event.data:
                with write_transaction():
                    Event.objects.filter(table=table.pk, number=event.number).update(data=clean)
        return table.pk, last or 0

    def _scrub_state(self, game: GameStep[Any]) -> None:
        state, player = game.state, self._player
        for seat in state.seats_of(player.pk):
            seat.name, seat.display_name, seat.client_seed = player.username, "", ""
        if state.private:
            state.private.members.pop(player.pk, None)
            if state.owner == player.pk and state.name != TABLE_NAME:
                state.name = TABLE_NAME
                announce_settings(game)
                management.delete(game)

    def _rounds(self, before: int | None) -> int | None:
        rounds = Round.objects.filter(**{"pk__lt": before} if before else {}).order_by("-pk")
        found = list(rounds.values_list("dealt_at", flat=True)[:ROUNDS])
        if not found or max(found) < self._player.joined_at - _LONGEST_ROUND:
            return None
        # One that was settled before they came cannot name them, so a short-lived account takes few steps.
        edge = rounds.values_list("pk", flat=True)[ROUNDS_PASSED : ROUNDS_PASSED + 1].first() or 0
        in_their_time = rounds.filter(pk__gte=edge, settled_at__gte=self._player.joined_at - _SKEW)
        last = in_their_time.values_list("pk", flat=True)[ROUNDS : ROUNDS + 1].first() or edge
        some = in_their_time.filter(pk__gte=last, table__state__hot_seat=False)
        for pk in self._mentioning(some, "log", or_else=Q(table__in=self._owned)).values_list("pk", flat=True):
            with write_transaction():  # under a lock, since another erasure may be at the same round
                row = Round.objects.select_for_update(no_key=True).only("log", "table").get(pk=pk)
                Round.objects.filter(pk=pk).update(log=self._scrub(row.log, is_owned=row.table_id in self._owned))
        return last or None

    def _answers(self, after: str | None) -> str | None:
        """Other players' stored answers are views with the name in them."""
        start = datetime.fromisoformat(after) if after else self._player.joined_at
        answers = IdempotencyRecord.objects.filter(created_at__gt=start, created_at__lte=self._until + _UNSEATING)
        last = answers.order_by("created_at").values_list("created_at", flat=True)[ANSWERS : ANSWERS + 1].first()
        for answer in answers.filter(created_at__lte=last) if last else answers:
            self._scrub_answer(answer)
        return last.isoformat() if last else None

    def _scrub_answer(self, answer: IdempotencyRecord) -> None:
        body = unpack(answer.body)  # which is why SQL cannot look for the names
        if not any(word.encode() in body for word in (f'"{self._name}"', *self._owned)):
            return
        with suppress(msgspec.DecodeError):  # an admin form's answer is only an address
            clean = pack(msgspec.json.encode(self._scrub(msgspec.json.decode(body), is_owned=False)))
            with write_transaction():
                IdempotencyRecord.objects.filter(pk=answer.pk, body=answer.body).update(body=clean)

    def _logs(self, _: None) -> None:
        with write_transaction():
            erase_table_names(self._owned)
            erase_player_names(self._player, self._name, self._display_name, self._until + _UNSEATING)
            RateCounter.objects.filter(key__endswith=f"/{self._name.lower()}").delete()
