"""What a learner can do and see in the Gymnasium environments."""

from tables.engine.side_bets.insurance import INSURANCE

ACTIONS = ("stand", "hit", "double", "split", "surrender", INSURANCE)
STAND = ACTIONS.index("stand")
NOT_AN_ACTION = f"An action is a whole number from 0 to {len(ACTIONS) - 1}: {', '.join(ACTIONS)}."

# How many values each part of an observation can have, from 0. With a count, there is one more part.
SIZES = {"total": 32, "soft": 2, "cards": 22, "pair": 11, "up_card": 11, "hole_card": 11}
SIZES |= dict.fromkeys(("split", "doubled", "free", "insurance"), 2)
FARTHEST_COUNT = 20  # the observed count is clamped to plus or minus this
