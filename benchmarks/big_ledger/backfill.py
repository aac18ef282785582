"""For big_ledger: how fast the records of an earlier release are summed. It changes the database, so it comes last."""

import time

import django

ROUNDS = 2_400  # the newest, which have their logs
TRANSFERS = 3_000
PAUSE_SECONDS = 0.1  # that the scheduler makes between the steps of a job


def timed(step):
    """The seconds until there is no more to do, with the pauses that the clock would make."""
    started = time.perf_counter()
    while step():
        time.sleep(PAUSE_SECONDS)
    return time.perf_counter() - started


def main():
    django.setup()
    from accounts.models import Transfer
    from tables.models import Backfill, Hand, Round
    from tables.stats.services.grader import grade_rounds
    from tables.stats.services.visit_backfill import backfill_visits

    rounds, transfers = Round.objects.count(), Transfer.objects.count()
    Round.objects.filter(pk__gt=rounds - ROUNDS - 1).update(stage=Round.UNCOUNTED)
    grade_rounds(1)  # works out the odds
    grading = timed(grade_rounds)
    Backfill.objects.create(after=transfers // 2, through=transfers // 2 + TRANSFERS)
    visiting = timed(backfill_visits)
    print(f"The backfill of {Hand.objects.count():,} hands:")
    for name, some, every, seconds in (
        ("rounds", ROUNDS, rounds, grading),
        ("transfers", TRANSFERS, transfers, visiting),
    ):
        print(f"{some / seconds:8.0f} {name} a second, so {every / some * seconds / 60:.0f} minutes for {every:,}")


if __name__ == "__main__":
    main()
