"""The processor time of a `blackjack` command, in this checkout and in others."""

import subprocess
import sys
import tempfile
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage

CHECKOUT = Path(__file__).resolve().parents[2]
_BLACKJACK = [sys.executable, "-c", "from blackjack_api.cli import main; main()"]  # as the installed script does


def least_seconds(arguments, checkouts, runs):
    """Return each checkout's best time, which is a warm one. They take turns, so other work affects all alike."""

    def seconds(checkout):
        before = sum(getrusage(RUSAGE_CHILDREN)[:2])
        subprocess.run([*_BLACKJACK, *arguments], cwd=checkout, env=environment, stdout=subprocess.DEVNULL, check=True)
        return sum(getrusage(RUSAGE_CHILDREN)[:2]) - before

    for checkout in checkouts:
        if not (checkout / "blackjack_api").is_dir():
            sys.exit(f"{checkout} is no checkout of this project.")
    with tempfile.TemporaryDirectory() as bytecode:
        environment = {"PYTHONPYCACHEPREFIX": bytecode}  # an installed package is compiled, and a checkout may not be
        turns = [[seconds(each) for each in checkouts] for _ in range(runs)]
    return [min(times) for times in zip(*turns, strict=True)]
