"""How a tournament ended, against what its entrants were told and what the ledger holds."""

from collections import Counter
from datetime import datetime
from typing import NamedTuple

from blackjack_api.values.money import cents_of

SLACK_SECONDS = 1  # the benchmark learns a little late that Postgres is back


class Outcome(NamedTuple):
    view: dict
    standings: list
    entries: dict  # by player: each acknowledged "enter" and "withdraw"
    transfers: list  # between the pool and bankrolls, as (player, kind, cents)
    was_cancelled: bool  # by its organiser


def money_faults(outcome):
    view, fee = outcome.view, cents_of(outcome.view["entry_fee"])
    entered = sorted(name for name, actions in outcome.entries.items() if actions[-1:] == ["enter"])
    if (listed := sorted(each["player"] for each in outcome.standings)) != entered:
        yield f"{entered} were told that they had entered, and the standings have {listed}"
    status = "cancelled" if outcome.was_cancelled or len(entered) < 2 else "finished"
    if view["status"] != status:
        yield f"it is {view['status']}, and should be {status}"

    if status == "cancelled":
        paid = dict.fromkeys(entered, fee)
    else:
        paid = {each["player"]: cents_of(each["prize"] or "0.00") for each in outcome.standings}
        if sum(paid.values()) != (pool := len(entered) * fee + cents_of(view["added"])):
            yield f"its pool is {pool} cents, and its prizes are {paid}"
    due = Counter((name, "cash_out", cents) for name, cents in paid.items() if cents)
    for name, actions in outcome.entries.items():
        due.update((name, "buy_in" if action == "enter" else "cash_out", fee) for action in actions)
    if (posted := Counter(outcome.transfers)) != due:
        yield f"the ledger lacks {list(due - posted)}, and has {list(posted - due)} too many"


def race_faults(planned_end, ended_at, outages):
    """An outage that covers a race's end must give back what it took. `outages` are (began, ended), in seconds."""
    if planned_end and ended_at:
        planned, actual = (datetime.fromisoformat(each).timestamp() for each in (planned_end, ended_at))
        for began, ended in outages:
            if began < planned < ended and began < actual < ended + (planned - began) - SLACK_SECONDS:
                yield f"an outage took its last {planned - began:.1f} s, and it ended {actual - ended:.1f} s after that"
