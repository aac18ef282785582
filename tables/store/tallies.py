"""Running sums over settled hands. A change adds what its hands count now, less what they counted before."""

from collections import Counter, defaultdict
from datetime import date

from blackjack_api.core.batch import Batch, Insert
from blackjack_api.core.times import to_datetime
from tables.engine.facts import Entry
from tables.models import DayTally, PlayerTally

PLAYER_SUMS = ("hands", "won", "lost", "pushed", "blackjacks", "wagered", "net")
DAY_SUMS = ("hands", "wagered", "house_net")

_PLAYERS = Insert(
    PlayerTally, f"table_id player_id {' '.join(PLAYER_SUMS)}", key="table_id player_id", add=" ".join(PLAYER_SUMS)
)
_DAYS = Insert(DayTally, f"table_id day {' '.join(DAY_SUMS)}", key="table_id day", add=" ".join(DAY_SUMS))


def counts(kind: str, status: str, outcome: str | None, bet: int, net: int | None) -> dict[str, int]:
    """What one line of history adds. Insurance and dealing move money, but are no hands."""
    if net is None or outcome == "void":
        return {}
    money = {"net": net, "house_net": -net, "wagered": 0 if kind == "dealing" else bet}
    if kind != "hand":
        return money
    result = "won" if net > 0 else "lost" if net < 0 else "pushed"
    return money | {"hands": 1, result: 1, "blackjacks": int(status == "blackjack")}


def write(batch: Batch, table_id: str, *, before: list[Entry], after: list[Entry]) -> None:
    by_player: defaultdict[int, Counter[str]] = defaultdict(Counter)
    by_day: defaultdict[date, Counter[str]] = defaultdict(Counter)
    for sign, entries in ((-1, before), (1, after)):
        for entry in entries:
            if added := counts(entry.kind, entry.status, entry.outcome, entry.bet, entry.net):
                signed = {name: sign * value for name, value in added.items()}
                by_player[entry.player].update(signed)
                by_day[to_datetime(entry.dealt_at).date()].update(signed)
    for insert, key, names, sums in ((_PLAYERS, "player_id", PLAYER_SUMS, by_player), (_DAYS, "day", DAY_SUMS, by_day)):
        rows = [
            {"table_id": table_id, key: value, **{name: change[name] for name in names}}
            for value, change in sums.items()
            if any(change.values())
        ]
        batch.insert(insert, rows)
