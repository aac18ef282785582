import os
import subprocess
import sys

from tests.support.docs import code_blocks


def test_the_examples_play_and_follow_a_round(server):
    program = "\n".join(code_blocks("docs/clients.md", "python", server))
    environment = os.environ | {"no_proxy": "127.0.0.1"}
    result = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, timeout=60, env=environment
    )
    assert result.stdout.splitlines() == [
        "net 10.00",
        "cards ['5S', '9C', '6H', None, '9H']",
        "settled 10.00",
        "async net 10.00",
    ], result.stderr
