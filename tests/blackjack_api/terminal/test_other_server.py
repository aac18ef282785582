"""The terminal at a server whose messages and games are not the ones in this installation."""

import sys
from string import Formatter

import pytest

from blackjack_api.terminal.errors import WORDINGS
from blackjack_api.values.reasons import param_names
from tests.blackjack_api.terminal.test_piped import assert_in_order
from tests.support.docs import code_blocks
from tests.support.servers import Site
from tests.support.stored import table_id

REWORD_AND_SERVE = """
from blackjack_api.cli import main
from blackjack_api.values.reasons import MESSAGES, param_names

for messages in MESSAGES.values():
    for reason in messages:
        param_names(reason)  # cached, so that the params stay as they are
        messages[reason] = f"Reworded {reason}"
main()
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """It has every message reworded, and also the variant from the manual."""
    (variant,) = code_blocks("docs/architecture.md", "python")
    with Site(tmp_path_factory.mktemp("reworded")) as site:
        program = site.folder / "reworded.py"
        program.write_text(variant + REWORD_AND_SERVE)
        yield site.serve(command=(sys.executable, program, "serve"))


def test_every_wording_is_for_a_real_reason_and_its_params():
    for reason, wording in WORDINGS.items():
        used = {name for _, name, _, _ in Formatter().parse(wording) if name}
        assert used <= set(param_names(reason)), reason


def test_errors_in_play_are_in_the_terminals_words(server, piped):
    other = server.register()
    table = other.open_table("8S 6C 8H TD", min_bet=5)
    assert other.send("POST", f"{table}/hit").json()["detail"].startswith("Reworded")
    answers = [other.name, "wrong", "newcomer", "name dealer", "1", "501", "20", "10", "p", "r", "s 1", "q"]
    output = piped("\n".join(answers), server.url, "--table", table_id(table), "--buy-in", "15")
    assert_in_order(
        output,
        f"The name {other.name} is taken.",
        "The name or the password is wrong",
        "could be taken for the house's dealer",
        "The smallest bet at this table is 5.00.",
        "The largest bet at this table is 500.00.",
        "That takes 20.00, and your stake is 15.00. Add to it with t and an amount.",
        "That takes 10.00, and your stake is 5.00.",
        "This table has no surrender.",
        "that move takes no amount",
    )
    assert "Reworded" not in output


@pytest.mark.parametrize(
    ("flags", "line"),
    [
        (("--private", "x" * 200), "--private: Give 1 to "),
        (("--private", "Ours", "--like", "nowhere"), "--like: No listed table nowhere is open."),
        (("--private", "Ours", "--max-bet", "9999"), "--max-bet: Give an amount from 1.00 to 500.00"),
        (("--name", "The House"), "--name: This could be taken for the house's dealer."),
        (("--variant", "poker"), "--variant: Choose one of: "),
        (("--private", "Ours", "--turn-seconds", "none"), "Reworded clock_required"),  # the terminal has no wording
    ],
)
def test_an_error_in_a_field_names_its_flag(server, regular, piped, flags, line):
    assert piped("", server.url, *flags, status=1).startswith(f"blackjack: {line}")


def test_a_game_that_only_the_server_knows_is_played(server, regular, piped):
    table = regular.open_table("8S KD", variant="highcard", pays=3)
    assert_in_order(
        piped("rules\n10\nh\nf\n", server.url, "--table", table_id(table)),
        "Highcard",
        "Set for this table: ",
        "pays 3",
        "[f]lip",
        "Choose one of: flip.",
        "flips",
        "Last round +30.00",
    )
    assert "Practice: Highcard" in piped("q\n", server.url, "--variant", "highcard")
