import io
import signal
import sys

import pytest

from blackjack_api.cli import main


@pytest.fixture
def blackjack(monkeypatch, capsys, tmp_path):
    """Runs the command in this process, since a new one for each example would take a second."""
    monkeypatch.setenv("BLACKJACK_DATA_DIR", str(tmp_path))
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def run(*arguments, typed=""):
        monkeypatch.setattr(sys, "argv", ["blackjack", *arguments])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        try:
            main()
        except SystemExit as stop:
            if stop.code:
                raise
        return capsys.readouterr().out

    return run
