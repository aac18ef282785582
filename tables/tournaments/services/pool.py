"""A tournament's money. The caller has locked the tournament, which guards its pool.

The ledger knows only tables, so the pool is a closed table at which nobody plays. A fee is a stake there, and a result
is a hand against its house. `in_play`, limits, statistics, seasons and the audit therefore count both as they are.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from accounts.ledger.services.transactions import LedgerTransaction
from blackjack_api.core.db.batches import Batch
from blackjack_api.values.ids import RESERVED
from blackjack_api.values.times import to_datetime, to_milliseconds
from tables.engine.records import BankrollTransfer, Entry, Payment, outcome_by_sign
from tables.engine.state import Membership
from tables.engine.variant import GameStep
from tables.lobby.services.private import new_invite
from tables.models import Bet, Entrant, Hand, Round, Seat, Table, Tournament
from tables.play.services.creation import start_table
from tables.play.store.recorder import hand_row, post_transfers
from tables.play.store.shoes import StoredShoes
from tables.play.store.states import Snapshot, read_table
from tables.play.store.tallies import Tallies
from tables.tournaments.services.records import rules_of

ROUND = 1  # a pool's only round, to which all results belong


def pool_id(tournament_id: str) -> str:
    return f"tournament{RESERVED}{tournament_id}"


def _close(game: GameStep[Any]) -> None:
    game.state.status, game.state.deleted, game.state.round = "closed", True, ROUND


def _read_or_open(tournament: Tournament) -> Snapshot:
    table_id = pool_id(tournament.pk)
    if Table.objects.filter(pk=table_id).exists():
        return read_table(table_id)
    table = Table(variant=tournament.variant, name="Prize pool", listed=False, private=True, app_id=tournament.app_id)
    table.tournament = tournament
    hidden = {"pool_of": tournament.pk, "membership": Membership(new_invite())}  # nobody is ever given this invite
    snapshot = start_table(table, [table_id], rules_of(tournament), _close, **hidden)
    assert snapshot is not None, "only this tournament has the id"
    times = dict.fromkeys(("dealt_at", "settled_at"), to_datetime(snapshot.now))
    Round.objects.create(table=table, number=ROUND, rules=tournament.rules, log=[], stage=Round.GRADED, **times)
    return snapshot


class Pool:
    """One transaction's work on a pool, for these players' bankrolls."""

    def __init__(self, tournament: Tournament, players: Sequence[int]) -> None:
        variant, state, now = _read_or_open(tournament)
        self._fee, self._seats = tournament.entry_fee, Seat.objects.filter(table=state.id)
        self._ledger = LedgerTransaction(players, to_datetime(now), state.id)
        self.game = GameStep(variant, state, now, StoredShoes(state.id), self._ledger.opening_balance)

    def _write(self, results: Sequence[Entry] = ()) -> None:
        batch = Batch()
        Tallies(self.game).write(batch, before=[], after=list(results))
        post_transfers(self.game, self._ledger)
        self._ledger.write(batch)
        batch.flush()

    def _last_seat(self) -> Seat | None:
        return self._seats.order_by("number").last()

    def take_fee(self, player: int) -> None:
        number = last.number + 1 if (last := self._last_seat()) else 1
        Seat.objects.create(table_id=self.game.state.id, number=number, player_id=player, stake=self._fee, bet=0)
        self.game.bankroll_transfers.append(BankrollTransfer(player, self._fee, "buy_in"))
        self._write()

    def give_back_fees(self, players: Sequence[int]) -> None:
        self._seats.filter(player__in=players).delete()
        self.game.bankroll_transfers += [BankrollTransfer(player, -self._fee, "cash_out") for player in players]
        self._write()

    def withdraw(self, player: int) -> None:
        """Give back one fee. The last seat takes the freed number, so that numbers stay small however many go."""
        freed = self._seats.get(player=player).number
        self.give_back_fees([player])
        if (last := self._last_seat()) and last.number > freed:
            self._seats.filter(pk=last.pk).update(number=freed)

    def pay(self, entrants: Sequence[Entrant], ended_at: datetime) -> None:
        """Pay these entrants' prizes, and write each one's result."""
        game, state, fee, results = self.game, self.game.state, self._fee, []
        for entrant in entrants:
            assert entrant.place is not None
            assert entrant.prize is not None
            player, net = entrant.player_id, entrant.prize - fee
            whose, outcome = (player, "", to_milliseconds(ended_at)), outcome_by_sign(net)
            results.append(Entry(ROUND, entrant.place, "tournament", 0, *whose, [], fee, "", outcome, net))
            if net:
                game.payments.append(Payment(player, None, net, "tournament", ROUND, entrant.place, 0, False))
            if entrant.prize:
                game.bankroll_transfers.append(BankrollTransfer(player, -entrant.prize, "cash_out"))
        if fee:  # locked also where nothing is paid: a season sets a bankroll only while its seats cannot change
            game.bankroll(entrants[0].player_id)
            self._seats.filter(player__in=[entrant.player_id for entrant in entrants]).delete()
            staked = {"table_id": state.id, "round": ROUND, "kind": "opening", "amount": fee, "at": ended_at}
            Bet.objects.bulk_create(Bet(seat=each.seat, player_id=each.player, **staked) for each in results)
        Round.objects.filter(table=state.id).update(dealt_at=ended_at, settled_at=ended_at)
        Hand.objects.bulk_create(Hand(**hand_row(state, each)) for each in results)
        self._write(results)
