"""Grades settled rounds, in the background. It also backfills statistics for an earlier release's rounds.

The newest go first, so that a backlog delays nobody's latest hand. Graders that run at once share the work.
"""

import logging
import time
from collections import defaultdict, namedtuple
from contextlib import nullcontext
from typing import Any

from django.db import transaction
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from blackjack_api.core import uptime
from blackjack_api.core.db.batches import Batch
from blackjack_api.core.db.sql import ON_POSTGRES, fetch_all, fetch_one
from blackjack_api.core.db.transactions import write_transaction
from blackjack_api.values.times import to_milliseconds
from tables.models import ALL_TIME, TO_GRADE, DecisionStatistics, Grade, PeriodStatistics, Round
from tables.odds.lookup import analysis_of
from tables.play.presenters.history import with_logs
from tables.play.store.states import decode_log
from tables.play.store.tallies import PLAYER_SUMS, SUMS_KEY, Accumulator, counts, spans_of, summing_insert
from tables.play.store.totals import SKILL
from tables.stats.services.replay import Replay
from tables.stats.services.review import expected_net, grade, rules_with_odds

BATCH_SIZE = 40  # reading or writing more at once holds up moves

# While moves are running, the grader sleeps this many times as long as each round took, so that they do not queue.
_REST_FACTOR, _MAX_REST_SECONDS = 15, 0.025
_EXTEND_IDLE_TIMEOUT = "SELECT set_config('idle_in_transaction_session_timeout', '1min', true)"  # odds are slow
# Rounds are claimed by advisory locks. Row locks would stop Postgres from vacuuming while the slow transaction is open.
_CLAIM = """
    SELECT id FROM (
        SELECT id FROM tables_round WHERE stage < 2 AND settled_at IS NOT NULL ORDER BY id DESC LIMIT %s
    ) AS waiting WHERE pg_try_advisory_xact_lock('tables_round'::regclass::int, id::bit(32)::int) LIMIT %s
"""
_MAX_GRADERS = 32  # the most that can find work at once
_SUMS = summing_insert(PeriodStatistics, SUMS_KEY, (*PLAYER_SUMS, *SKILL))
_GRADES = summing_insert(Grade, "player_id dealt_at table_id round", SKILL)
_DECISIONS = summing_insert(DecisionStatistics, "player_id kind row up_card played best", ("times", "cost"))
_HandRow = namedtuple("_HandRow", ["table_id", "round", "seat", "player_id", "kind", "status", "outcome", "bet", "net"])
_SELECT_HANDS = (
    f"SELECT h.{', h.'.join(_HandRow._fields)} FROM tables_round AS r"
    " JOIN tables_hand AS h ON h.table_id = r.table_id AND h.round = r.number WHERE NOT h.practice AND r.id IN ({})"
)

logger = logging.getLogger(__name__)


def with_rules(rounds: QuerySet[Round]) -> QuerySet[Any]:
    found: QuerySet[Any] = with_logs(rounds).defer("rules").annotate(rules_text=Cast("rules", TextField()))
    return found


def _hands_by_round(rounds: list[Any]) -> defaultdict[tuple[str, int], list[Any]]:
    hands = defaultdict(list)
    for hand in map(_HandRow._make, fetch_all(_SELECT_HANDS.format(", ".join(str(int(row.pk)) for row in rounds)))):
        hands[hand.table_id, hand.round].append(hand)
    return hands


class _Totals:
    def __init__(self) -> None:
        self.sums, self.grades, self.decisions = map(Accumulator, (_SUMS, _GRADES, _DECISIONS))

    def backfill(self, row: Any, hands: list[Any]) -> None:
        for hand in hands:
            added = counts(hand.kind, hand.status, hand.outcome, hand.bet, hand.net)
            for span in spans_of(to_milliseconds(row.dealt_at)):
                self.sums.add((hand.player_id, *span, row.table_id, True), added)

    def grade(self, row: Any, hands: list[Any]) -> None:
        if row.void or not hands or not (rules := rules_with_odds(row.game, row.rules_text)):
            return
        analysis, dealt_at = analysis_of(rules), to_milliseconds(row.dealt_at)
        try:
            replay = Replay(decode_log(row.log_text))
            graded = [grade(replay, decision, rules, analysis) for decision in replay.decisions]
            expected = {hand.seat: expected_net(analysis, replay, hand.seat) for hand in hands}
        except (LookupError, ValueError):  # a damaged log must not hold up the rest
            logger.exception("Round %s of table %s cannot be graded", row.number, row.table_id)
            return
        for seat, player in {hand.seat: hand.player_id for hand in hands}.items():
            seat_grades = [each for each in graded if each.decision.seat == seat]
            seat_hands = [hand for hand in hands if hand.seat == seat]
            skill = {
                "graded_hands": sum(hand.kind == "hand" for hand in seat_hands),
                "graded_net": sum(hand.net for hand in seat_hands),
                "decisions": len(seat_grades),
                "mistakes": sum(each.cost > 0 for each in seat_grades),
                "expected_net": expected[seat],
                "mistakes_cost": sum(each.cost for each in seat_grades),
            }
            self.grades.add((player, dealt_at, row.table_id, row.number), skill)
            for span in (*spans_of(dealt_at), (ALL_TIME, 0)):
                self.sums.add((player, *span, row.table_id, True), skill)
            for each in seat_grades:
                key = (player, *each.cell, each.decision.played, each.best)
                self.decisions.add(key, {"times": 1, "cost": each.cost})


def grade_rounds(batch_size: int = BATCH_SIZE) -> bool:
    """Grade one batch of rounds. Returns whether more may be waiting."""
    waiting = with_rules(Round.objects.filter(TO_GRADE)).order_by("-pk")
    # The odds can take a second, and on SQLite a lock for so long would hold up every move.
    with write_transaction() if ON_POSTGRES else nullcontext():
        if ON_POSTGRES:
            fetch_one(_EXTEND_IDLE_TIMEOUT)
            claimed = fetch_all(_CLAIM, [_MAX_GRADERS * batch_size, batch_size])
            waiting = waiting.filter(pk__in=[pk for (pk,) in claimed])
        if rounds := list(waiting[:batch_size]):
            _store(rounds, _grade_batch(rounds))
    return len(rounds) == batch_size


def _grade_batch(rounds: list[Any]) -> _Totals:
    totals, hands, moves_seen = _Totals(), _hands_by_round(rounds), False
    for row in rounds:
        began = time.thread_time()
        if row.stage == Round.UNCOUNTED:
            totals.backfill(row, hands[row.table_id, row.number])
        totals.grade(row, hands[row.table_id, row.number])
        if moves_seen := moves_seen or bool(uptime.waiting_moves):
            time.sleep(min(_REST_FACTOR * (time.thread_time() - began), _MAX_REST_SECONDS))
    return totals


def _store(rounds: list[Any], totals: _Totals) -> None:
    with write_transaction():
        waiting = Round.objects.filter(TO_GRADE, pk__in=[row.pk for row in rounds])
        unlocked = Round.objects.filter(pk__in=waiting.select_for_update(skip_locked=True, no_key=True))
        if unlocked.update(stage=Round.GRADED) < len(rounds):
            transaction.set_rollback(True)  # a round is locked or deleted, or on SQLite another grader was quicker
            return
        batch = Batch()
        for accumulator in (totals.sums, totals.grades, totals.decisions):
            accumulator.write(batch)
            batch.flush()  # separately, so that locks are always taken in the same order
        players = {row["player_id"] for row in totals.decisions.rows()}
        # A player may have been deleted since they played.
        DecisionStatistics.objects.filter(player__in=players, player__deleted_at__isnull=False).delete()
