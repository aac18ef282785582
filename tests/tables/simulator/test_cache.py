"""Numba's cache of the compiled loop."""

import os
import subprocess
import sys

PROGRAM = """
import numpy as np
from tables.simulator import plan
plan.BET = {bet}
from tables.simulator import compiled
compiled.shuffle_up_to(np.zeros(1, compiled.SHOE_STATE)[0], np.zeros(52, np.uint16), 0)
print(compiled.shuffle_up_to.stats.cache_hits.total())
"""


def test_code_is_compiled_again_when_a_constant_of_another_file_changes(tmp_path):
    def is_from_the_cache(bet):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        return int(subprocess.check_output([sys.executable, "-c", PROGRAM.format(bet=bet)], env=environment)) > 0

    assert [is_from_the_cache(bet) for bet in (1000, 1000, 2000)] == [False, True, False]
