"""The results of a batch of rounds. The engine and the compiled loop both fill them in."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Results(NamedTuple):
    counts: NDArray[np.int32]  # [round] -> the card count before the bet
    box_nets: NDArray[np.int32]  # [seat, box, round] -> cents won on a bet of one unit, including insurance
    side_nets: NDArray[np.int32]  # [side bet, seat, round] -> stakes won on all of the seat's boxes

    @classmethod
    def blank(cls, rounds: int, seats: int, boxes: int = 1, side_bets: int = 0) -> "Results":
        shapes = (rounds,), (seats, boxes, rounds), (side_bets, seats, rounds)
        return cls(*(np.zeros(shape, np.int32) for shape in shapes))
