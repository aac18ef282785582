"""The processor time that `blackjack play` and its private server take to reach the first prompt. Needs Linux.

A first start has an empty data folder, and a later start has the folder that the first one left.
"""

import argparse
import os
import pty
import select
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.support.processor import processor_seconds

CHECKOUT = Path(__file__).resolve().parent.parent
PLAY = ["-c", "from blackjack_api.cli import main; main()", "play"]  # as the installed script does
PROMPT = b" > "
PATIENCE_SECONDS = 120


def read_to_prompt(terminal):
    shown = b""
    while PROMPT not in shown:
        if not select.select([terminal], [], [], PATIENCE_SECONDS)[0]:
            sys.exit(f"No prompt came after: {shown.decode()}")
        try:
            shown += os.read(terminal, 65536)
        except OSError:
            sys.exit(f"The game ended after: {shown.decode()}")


def seconds_to_prompt(python, checkout, data, bytecode):
    """Start the game in a pseudo-terminal, read its processor time at the first prompt, and quit."""
    environment = {
        "PYTHONPATH": str(checkout),
        "PYTHONPYCACHEPREFIX": bytecode,  # an installed package is compiled, and a checkout may not be
        "BLACKJACK_DATA_DIR": data,
        "TERM": "xterm-256color",
        "LANG": "C.UTF-8",
    }
    terminal, games_end = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), games_end)
    with subprocess.Popen([python, *PLAY], cwd=checkout, env=environment, **streams) as game:
        os.close(games_end)
        try:
            read_to_prompt(terminal)
            seconds = processor_seconds([game.pid])
            os.write(terminal, b"q\n")
            game.wait(PATIENCE_SECONDS)
        finally:
            game.kill()
            os.close(terminal)
    return seconds


def first_and_later_start(python, checkout, bytecode):
    with tempfile.TemporaryDirectory() as data:
        return [seconds_to_prompt(python, checkout, data, bytecode) for _ in range(2)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=Path, required=True, metavar="FOLDER", help="a checkout to compare with")
    parser.add_argument("--baseline-python", default=sys.executable, help="one with the baseline's dependencies")
    parser.add_argument("--runs", type=int, default=5, help="the least time of so many counts (default: 5)")
    options = parser.parse_args()
    checkouts = [(sys.executable, CHECKOUT), (os.path.abspath(options.baseline_python), options.baseline.resolve())]
    if not (options.baseline / "blackjack_api").is_dir():
        parser.error(f"{options.baseline} is no checkout of this project.")
    if options.runs < 1:
        parser.error("--runs must be at least 1.")
    with tempfile.TemporaryDirectory() as bytecode:
        # The checkouts take turns, so that other work on the machine affects both alike. The first turn only compiles.
        turns = [[first_and_later_start(*each, bytecode) for each in checkouts] for _ in range(options.runs + 1)][1:]
    for start, name in enumerate(["first start", "later start"]):
        own, baseline = (min(turn[checkout][start] for turn in turns) for checkout in range(2))
        print(f"{name}: {own:.2f} s, against {baseline:.2f} s for the baseline: {own / baseline:.2f} of it")


if __name__ == "__main__":
    main()
