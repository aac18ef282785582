"""Play goes on while workers, nodes, the clock and Postgres fail. Nothing may be lost or doubled, and nobody timed out.

The seed fixes the order of the faults and each client's dice, but not the timing or the cards. Needs Linux.
"""

import argparse
import random
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks.chaos.cluster import Cluster
from benchmarks.chaos.database import replicated_postgres
from benchmarks.chaos.faults import FAULTS, IDLE_SECONDS, TURN_SECONDS, Faults
from benchmarks.chaos.run import Run, run_command
from blackjack_api.cli.arguments import integer_argument
from tests.support.receiver import Receiver
from tests.support.servers import Site


def plan_faults(count, dice):
    """Every kind once, and then each by its share."""
    shares = [kind for kind, (_, share) in FAULTS.items() for _ in range(share)]
    plan = dice.sample(list(FAULTS), len(FAULTS))
    while len(plan) < count:
        plan += dice.sample(shares, len(shares))
    return plan[:count]


def run_chaos(*, faults, clients, seed):
    """Returns the summary, and all that went wrong."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="blackjack-chaos-")))
        database = stack.enter_context(replicated_postgres())
        site = Site(folder, f"{database.url()}?target_session_attrs=read-write")
        site.__enter__()  # and never left: its database goes with Postgres, in whatever state a failure leaves that
        site.environment["DATABASE_URL"] = site.database_url.partition("?")[0]  # the service finds the primary unaided
        cluster = Cluster(site)
        stack.callback(cluster.stop)
        cluster.start()
        make_faults, receiver = partial(Faults, cluster, database), stack.enter_context(Receiver())
        run = Run(cluster, make_faults, receiver, seed, turn_seconds=TURN_SECONDS, idle_seconds=IDLE_SECONDS)
        return run.perform(clients, plan_faults(faults, random.Random(seed)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--faults", type=integer_argument(len(FAULTS), 10_000), default=100, help="default: %(default)s"
    )
    parser.add_argument(
        "--clients", type=integer_argument(4, 500), default=20, help="at listed tables; default: %(default)s"
    )
    parser.add_argument("--seed", type=int, default=1, help="default: %(default)s")
    run_command(run_chaos, parser.parse_args())


if __name__ == "__main__":
    main()
