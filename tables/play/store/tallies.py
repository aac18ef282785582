"""The running sums that a change adds to: by table, by day, by span of time and by visit."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

from blackjack_api.core.db.batches import Batch, Insert, Row
from blackjack_api.values.times import to_datetime
from tables.engine.records import Entry
from tables.engine.state import State
from tables.engine.variant import GameStep
from tables.models import DAY, QUARTER_HOUR, DayTally, PeriodStatistics, PlayerTally, Visit
from tables.play.store.rules_digest import rules_digest

PLAYER_SUMS = ("hands", "won", "lost", "pushed", "blackjacks", "wagered", "net")
DAY_SUMS = ("hands", "wagered", "house_net")
VISIT_SUMS = ("bought_in", "cashed_out", "hands", "wagered", "net")
SUMS_KEY = "player_id span start table_id late"


class Accumulator:
    """Gathers what to add to one model's rows, by their key."""

    def __init__(self, insert: Insert) -> None:
        self._insert = insert
        self._sums: defaultdict[tuple[Hashable, ...], Counter[str]] = defaultdict(Counter)

    def add(self, key: tuple[Hashable, ...], amounts: Mapping[str, Any]) -> None:
        self._sums[key].update(amounts)

    def rows(self) -> Iterator[Row]:
        """Yield the rows sorted by key, so that two transactions cannot deadlock."""
        for key, sums in sorted(self._sums.items()):
            yield dict(zip(self._insert.key, key, strict=True)) | {name: sums[name] for name in self._insert.add}

    def rows_that_add(self) -> list[Row]:
        return [row for row in self.rows() if any(row[name] for name in self._insert.add)]

    def write(self, batch: Batch) -> None:
        batch.add(self._insert, self.rows_that_add())


def summing_insert(model: Any, key: str, sums: Sequence[str], also: str = "") -> Insert:
    return Insert(model, f"{key} {' '.join(sums)} {also}", key=key, add=" ".join(sums))


_PLAYERS = summing_insert(PlayerTally, "table_id player_id", PLAYER_SUMS)
_DAYS = summing_insert(DayTally, "table_id day wager terms", DAY_SUMS, "round")
_SPANS = summing_insert(PeriodStatistics, SUMS_KEY, PLAYER_SUMS)
_VISITS = summing_insert(Visit, "player_id table_id started_at", VISIT_SUMS, "ended_at")


def counts(kind: str, status: str, outcome: str | None, bet: int, net: int | None) -> dict[str, int]:
    """Return what one `Hand` row adds to the sums. Side bets and dealing move money, but do not count as hands."""
    if net is None or outcome == "void":
        return {}
    money = {"net": net, "house_net": -net, "wagered": 0 if kind == "dealing" else bet}
    if kind != "hand":
        return money
    result = "won" if net > 0 else "pushed" if outcome == "push" else "lost"  # a free hand loses nothing
    return money | {"hands": 1, result: 1, "blackjacks": int(status == "blackjack")}


def _wager_of(entry: Entry) -> str:
    """Return the `DayTally.wager` of an entry. A dealing player counts with the hands, so the two cancel out."""
    return entry.side_bet or ("hand" if entry.kind == "dealing" else entry.kind)


def spans_of(instant: int) -> list[tuple[int, int]]:
    """Return the length and start of each span in which an instant is summed."""
    return [(span, instant - instant % span) for span in (QUARTER_HOUR, DAY)]


def _open_visits(state: State[Any]) -> dict[int, int]:
    is_open_without_bet = state.in_round or not state.policies.chips.from_bankroll
    return {seat.player: seat.visit for seat in state.everyone if seat.bet or is_open_without_bet}


class Tallies:
    """Adds a change to the running sums, at a table that plays for bankrolls. Create it before the change."""

    def __init__(self, game: GameStep[Any]) -> None:
        self._game, self._visits_before = game, _open_visits(game.state)

    def write(self, batch: Batch, *, before: list[Entry], after: list[Entry]) -> None:
        """Add the sums to the batch. `before` has the settled entries that were undone, and `after` the new ones."""
        game, state = self._game, self._game.state
        still_open = _open_visits(state)
        if not (after or game.bankroll_transfers or still_open != self._visits_before):
            return
        players, days, spans, visits = map(Accumulator, (_PLAYERS, _DAYS, _SPANS, _VISITS))
        seated_since = {each.player: each.visit for each in state.recent_players}
        seated_since |= {seat.player: seat.visit for seat in state.everyone}
        # One change can end a round and deal the next under other rules.
        numbers = {entry.round for entry in (*before, *after)}
        rules = {each: game.rounds[each].rules if each in game.rounds else state.rules for each in numbers}
        digests = {number: rules_digest(each) for number, each in rules.items()}

        def add_to_visit(player: int, start: int, amounts: Mapping[str, int]) -> None:
            if start:
                visits.add((player, state.id, to_datetime(start)), amounts)

        for sign, entries in ((-1, before), (1, after)):
            for entry in entries:
                added = counts(entry.kind, entry.status, entry.outcome, entry.bet, entry.net)
                added, player = {name: sign * value for name, value in added.items()}, entry.player
                players.add((state.id, player), added)
                days.add((state.id, to_datetime(entry.dealt_at).date(), _wager_of(entry), digests[entry.round]), added)
                for span in spans_of(entry.dealt_at) if entry.round >= state.sums_from else ():
                    spans.add((player, *span, state.id, False), added)
                # One change can end a player's visit and begin their next.
                is_present = player in seated_since and seated_since[player] <= entry.dealt_at
                add_to_visit(player, seated_since[player] if is_present else self._visits_before.get(player, 0), added)
        for transfer in game.bankroll_transfers:
            side = "bought_in" if transfer.amount > 0 else "cashed_out"
            add_to_visit(transfer.player, transfer.visit, {side: abs(transfer.amount)})
        for player, start in self._visits_before.items() - still_open.items():
            add_to_visit(player, start, {})
        players.write(batch)
        round_with = {name: number for number, name in digests.items()}
        batch.add(_DAYS, [row | {"round": round_with[row["terms"]]} for row in days.rows_that_add()])
        spans.write(batch)
        running, now = {(player, to_datetime(start)) for player, start in still_open.items()}, to_datetime(game.now)
        rows = list(visits.rows())
        for row in rows:
            row["ended_at"] = None if (row["player_id"], row["started_at"]) in running else now
        batch.add(_VISITS, rows)
