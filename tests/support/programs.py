import os
import shutil

import pytest


def require(program):
    if not shutil.which(program):
        assert not os.environ.get("CI"), f"CI never skips a test for want of a program, and there is no {program}"
        pytest.skip(f"needs {program} on the PATH")
