"""Time `find_indices` for each game, and play its plays against no indices and against the Illustrious 18.

Every plan of a game gets the same seed and the same ramp.
"""

import argparse
import time
from typing import Any

from tables.simulator import find_indices, simulate

GAMES: list[tuple[dict[str, Any], str]] = [
    ({"count": "hi-lo", "insurance": True}, "1:2,2:4,3:8,4:12"),
    ({"count": "halves", "decks": 1, "dealer_hits_soft_17": True, "insurance": True}, "1:2,2:3,3:4"),
    ({"count": "ko", "start_count": -20, "surrender": "late", "insurance": True}, "-4:2,-2:4,0:8,2:12"),
    ({"count": "-2,1,1,1,1,1,0,0,0,-1", "variant": "spanish21"}, "1:2,2:4,3:8,4:12"),
    ({"count": "hi-lo", "variant": "freebet"}, "3:4,4:8,5:12"),
    ({"count": "zen", "variant": "exposure"}, "2:2,3:4,5:8,7:12"),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=float, default=1e8, help="for each plan")
    parser.add_argument("--games", type=int, default=len(GAMES), help="play only the first so many")
    options = parser.parse_args()
    for game, ramp in GAMES[: options.games]:
        started = time.process_time()
        plays = find_indices(**game)
        seconds, gain = time.process_time() - started, sum(each["gain_per_100"] for each in plays)
        print(f"{game}: {len(plays)} plays in {seconds:.1f} s of processor time, valued at {gain:.2f} units")
        usable = [each for each in plays if game.get("insurance") or each["hand"] != "insurance"]
        plans: dict[str, object] = {"none": None, "all of ours": usable}
        if game is GAMES[0][0]:
            plans |= {"our first 18": usable[:18], "the Illustrious 18": "illustrious-18"}
        for name, indices in plans.items():
            result = simulate(**game, ramp=ramp, indices=indices, rounds=options.rounds, seed=1)
            win, error, score = (result[key] for key in ("win_per_100", "win_per_100_error", "score"))
            print(f"  {name:20}{win:+.3f} ± {error:.3f} units in 100 rounds, score {score or 0:.1f}", flush=True)


if __name__ == "__main__":
    main()
