"""The results of a batch of rounds. The engine and the compiled loop both fill them in."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Results(NamedTuple):
    """Arrays whose last axis is the round."""

    counts: NDArray[np.int32]  # before the bet
    box_nets: NDArray[np.int32]  # by seat and box: cents on a bet of one unit, with insurance
    side_nets: NDArray[np.int32]  # by side bet and seat: stakes won on all of its boxes

    @classmethod
    def blank(cls, rounds: int, seats: int, boxes: int = 1, side_bets: int = 0) -> "Results":
        shapes = (rounds,), (seats, boxes, rounds), (side_bets, seats, rounds)
        return cls(*(np.zeros(shape, np.int32) for shape in shapes))
