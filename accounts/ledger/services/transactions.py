"""The double-entry ledger. Every cent moves through a `LedgerTransaction`."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db.models import Subquery

from accounts.models import Account, Transfer
from blackjack_api.core.db.batches import Batch, Insert, Row

MINT = "mint"  # where play money comes from; its balance is minus all that there is

_TRANSFERS = Insert(Transfer, "at kind source_id target_id amount player_id balance table reference reason actor_id")
_SET_BALANCES = Insert(Account, "key balance", key="key")
_ADD_TO_BALANCES = Insert(Account, "key balance", key="key", add="balance")


def mint_key(app: int | None) -> str:
    """Return the key of a tenant's mint account. Each app has its own, and so has the public."""
    return f"{MINT}:app:{app}" if app else MINT


def bankroll_key(player_id: int) -> str:
    return f"bankroll:{player_id}"


def chips_key(table: str, player_id: int) -> str:
    """Return the key of the account for all that a player has at a table: the stake and the live bets."""
    return f"chips:{table}:{player_id}"


def house_key(table: str) -> str:
    return f"house:{table}"


def cashier_key(table: str) -> str:
    """Return the key of the account through which an app with its own currency pays in, and is paid out."""
    return f"cashier:{table}"


def bankroll_change(transfer: Transfer) -> int:
    """Return a transfer's amount, negative if it left its player's bankroll."""
    return transfer.amount if transfer.target_id == bankroll_key(transfer.player_id or 0) else -transfer.amount


def lock_bankrolls(players: Iterable[int]) -> dict[int, int]:
    """Lock these players' bankrolls in the order of their ids, and return their balances."""
    bankrolls = Account.objects.filter(player__in=players).order_by("player_id")
    return dict(bankrolls.select_for_update(no_key=True).values_list("player_id", "balance"))


class LedgerTransaction:
    """Collects the transfers of one database transaction, and writes them with the new balances.

    `players` are all whose bankrolls it might touch. They are locked when the first is needed, together and in
    the order of their ids, so transactions cannot deadlock. A table's own accounts are under that table's lock.
    If the caller has locked them already, it passes their balances as `opening`.
    """

    def __init__(
        self, players: Iterable[int], at: datetime, table: str | None = None, opening: dict[int, int] | None = None
    ) -> None:
        self._players = set(players)
        self._at = at
        self._table = table
        self._opening = opening
        self._closing: dict[int, int] = {}
        self._changes: Counter[str] = Counter()
        self._rows: list[Row] = []

    def opening_balance(self, player: int) -> int:
        if self._opening is None:
            self._opening = lock_bankrolls(self._players)
        return self._opening[player]

    def change_bankroll(self, kind: str, player: int, other: str, amount: int, **details: object) -> int:
        """Move `amount` from another account into a bankroll, or out if it is negative. Returns the new balance."""
        balance = self._closing[player] = self._closing.get(player, self.opening_balance(player)) + amount
        self._changes[other] -= amount
        self._record(kind, other, bankroll_key(player), amount, player_id=player, balance=balance, **details)
        return balance

    def move(self, kind: str, source: str, target: str, amount: int, reference: str | None = None) -> None:
        """Move `amount` between two accounts of the table, backwards if it is negative."""
        self._changes[source] -= amount
        self._changes[target] += amount
        self._record(kind, source, target, amount, reference=reference)

    def _record(self, kind: str, source: str, target: str, amount: int, **details: object) -> None:
        if amount < 0:
            source, target = target, source
        row = {"at": self._at, "kind": kind, "source_id": source, "target_id": target, "amount": abs(amount)}
        blanks = {"player_id": None, "balance": None, "reference": None, "reason": "", "actor_id": None}
        self._rows.append({**row, **blanks, "table": self._table, **details})

    def write(self, batch: Batch) -> None:
        bankrolls = [{"key": bankroll_key(player), "balance": balance} for player, balance in self._closing.items()]
        batch.add(_SET_BALANCES, bankrolls)
        batch.add(_ADD_TO_BALANCES, [{"key": key, "balance": change} for key, change in self._changes.items()])
        batch.add(_TRANSFERS, self._rows)


LATEST = 100
SAMPLES = 40


def sampled_balances(player_id: int) -> list[tuple[datetime, int]]:
    """Return a player's latest balances in full and a sample of the earlier ones, oldest first."""
    newest_first = Transfer.objects.filter(player=player_id).order_by("-at", "-pk")
    columns = ("at", "pk", "balance")
    rows = set(newest_first.values_list(*columns)[:LATEST])
    if len(rows) == LATEST:
        first = newest_first.reverse().values_list(*columns)[0]
        span = min(rows)[0] - first[0]
        # Each sample costs one lookup in the index `ledger_by_time`.
        marks = [first[0] + span * step / SAMPLES for step in range(1, SAMPLES)]
        picks: list[Any] = [Subquery(newest_first.filter(at__lte=mark).values("pk")[:1]) for mark in marks]
        rows |= {first, *Transfer.objects.filter(pk__in=picks).values_list(*columns)}
    return [(at, balance or 0) for at, _, balance in sorted(rows)]
