"""The cache of machine code."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tables.engine.variants.blackjack_rules import BlackjackRules
from tables.odds.analysis import analyse
from tables.simulator import code_cache
from tables.simulator.fast_table import FastTable
from tables.simulator.native import BoundCall
from tables.simulator.plan import Plan

PROGRAM = """
import sys
from collections import namedtuple
import numpy as np
from tables.simulator.native import BoundCall

SCALE = {scale}
Pair = namedtuple("Pair", "{fields}")

def helper(pair):
    return SCALE * (pair.a {sign} pair.b)

def work(pair, result):
    result[0] = helper(pair)

result = np.zeros(1, "{dtype}")
BoundCall(work, Pair(5, 3), result)()
print(result[0], "compiled" if "numba" in sys.modules else "loaded")
"""
FIRST = {"scale": 1, "fields": "a b", "sign": "-", "dtype": "int64"}


def test_two_first_runs_at_once_leave_code_that_the_next_loads(folders):
    def run(_=None):
        return subprocess.check_output([sys.executable, "-c", PROGRAM.format(**FIRST)], text=True).strip()

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(run, range(2))) in (["2 compiled"] * 2, ["2 compiled", "2 loaded"])
    assert run() == "2 loaded"


def test_code_is_compiled_again_when_anything_in_it_changes(folders, capsys):
    for changes in ({}, {}, {"scale": 10}, {"fields": "b a"}, {"sign": "+"}, {"dtype": "float64"}):
        exec(PROGRAM.format(**FIRST | changes), {"__name__": "__main__"})
    assert capsys.readouterr().out.split()[::2] == ["2", "2", "20", "-2", "8", "2.0"]
    assert len(list(folders[0].iterdir())) == 5


def test_a_second_simulation_does_not_import_numba():
    rules = BlackjackRules(seats=1)
    FastTable(rules, analyse(rules).chart, Plan())
    program = "import sys; from blackjack_api.cli import main; main(); print('numba' in sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", program, "simulate", "--rounds=9", "--json"], text=True)
    assert '"compiled":true' in output.replace(" ", "")
    assert output.split()[-1] == "False"


@pytest.fixture
def folders(tmp_path, monkeypatch):
    """The chosen folder, the package's and the user's."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "chosen"))
    monkeypatch.setattr(code_cache, "__file__", str(tmp_path / "code_cache.py"))
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / name)
    return [tmp_path / name for name in ("chosen", "__pycache__", "blackjack-api")]


@pytest.mark.parametrize("unwritable", range(4))
def test_the_first_folder_that_can_be_written_to_is_used(folders, unwritable):
    for folder in folders[:unwritable]:
        folder.touch()  # a file in its place stops even root
    code_cache.write("name", b"code")
    assert [folder for folder in folders if (folder / "name").exists()] == folders[unwritable : unwritable + 1]
    assert code_cache.read("name") == (b"code" if unwritable < len(folders) else None)


def test_a_user_without_a_home_has_no_cache_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(code_cache, "__file__", str(tmp_path / "code_cache.py"))
    for name in ("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("pwd.getpwuid", {}.__getitem__)
    assert code_cache.read("name") is None


@pytest.mark.parametrize("damage", [lambda _: b"", lambda content: content[:-1], lambda content: content[:-1] + b"x"])
def test_a_damaged_file_is_ignored_and_replaced(folders, damage):
    code_cache.write("name", b"code")
    file = folders[0] / "name"
    file.write_bytes(damage(file.read_bytes()))
    assert code_cache.read("name") is None
    code_cache.write("name", b"code")
    assert code_cache.read("name") == b"code"


TABLE = np.arange(3)


def reads_a_global_array(result):
    result[0] = TABLE[1]


def raises(result):
    if result[0]:
        raise ValueError


def test_what_could_go_stale_or_crash_is_refused():
    with pytest.raises(TypeError, match="TABLE"):
        BoundCall(reads_a_global_array, np.zeros(1))
    with pytest.raises(ValueError, match="contiguous"):
        BoundCall(raises, np.zeros(4)[::2])
    with pytest.raises(ImportError, match="cannot run alone"):
        BoundCall(raises, np.zeros(1))
