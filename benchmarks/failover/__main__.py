"""Play goes on through a switchover, a killed primary and a frozen node, on the HAProxy and Patroni files of deploy/.

No turn and no acknowledged move may be lost. The clients and the checks are those of benchmarks.chaos. Needs Linux.
"""

import argparse
import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.chaos.cluster import is_free
from benchmarks.chaos.run import Run, run_command
from benchmarks.failover.cluster import Cluster
from benchmarks.failover.database import patroni_postgres
from benchmarks.failover.faults import Faults
from blackjack_api.cli.arguments import integer_argument
from tests.support.receiver import Receiver
from tests.support.servers import Site

PROGRAMS = ("haproxy", "patroni", "patronictl", "etcd", "openssl")


def run_failover(*, times, clients, turn_seconds, seed, first_port, logs):
    """Returns the summary, and all that went wrong."""
    ports = filter(is_free, range(first_port, first_port + 100))
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="blackjack-failover-")))
        if logs:
            logs.mkdir(parents=True, exist_ok=True)
            stack.callback(lambda: [shutil.copy(log, logs) for log in folder.glob("*.log")])
        database, url = stack.enter_context(patroni_postgres(ports, folder))
        site = Site(folder, f"{url}?target_session_attrs=read-write")
        site.__enter__()  # and never left: its database goes with Postgres
        site.environment["DATABASE_URL"] = site.database_url.partition("?")[0]  # as the manual has it
        cluster = Cluster(site, ports)
        stack.callback(cluster.stop)
        cluster.start()
        faults, receiver = Faults(cluster, database, turn_seconds), stack.enter_context(Receiver())
        run = Run(cluster, lambda *_: faults, receiver, seed, turn_seconds=turn_seconds, idle_seconds=turn_seconds + 3)
        return run.perform(clients, Faults.kinds * times)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--times", type=integer_argument(1, 100), default=3, help="how often each fault is caused")
    parser.add_argument("--clients", type=integer_argument(4, 500), default=4, help="at listed tables")
    parser.add_argument("--turn-seconds", type=integer_argument(5, 30), default=10, help="the time for each turn")
    parser.add_argument("--seed", type=int, default=1, help="for the clients' dice")
    parser.add_argument("--first-port", type=integer_argument(1024, 65000), default=22000, help="it takes 14 from here")
    parser.add_argument("--logs", type=Path, help="a folder in which to keep every program's log")
    options = parser.parse_args()
    if missing := [program for program in PROGRAMS if not shutil.which(program)]:
        sys.exit(f"These programs are not on the PATH: {', '.join(missing)}.")
    run_command(run_failover, options)


if __name__ == "__main__":
    main()
