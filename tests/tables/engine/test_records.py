"""What the engine hands to the store: the money that moved, and each round's lines of history."""

import pytest

from tables.engine import management
from tables.engine.records import BankrollTransfer, Payment, round_entries
from tests.support.felt import DEALER, START, Felt


def lines(entries):
    return [(each.seat, each.kind, each.index, each.bet, each.outcome, each.net) for each in entries]


def insured_split():
    felt = Felt("8D AS 8C 7H KC AD", insurance=True).deal()
    felt.move(1, "insurance", take=True)
    return felt.moves("split")


def pontoon(script, players=1, bet="100"):
    felt = Felt(script, variant="pontoon", min_bet="0.01")
    felt.join(DEALER, "5000", dealer=True)
    return felt.deal(players, bet)


def test_money_between_bankroll_and_seat_is_recorded_by_kind():
    felt = Felt()
    felt.join(1, "30")
    felt.top_up(1, "5")
    felt.leave(1)
    assert felt.bankroll_transfers == [
        BankrollTransfer(1, 30_00, "buy_in", START),
        BankrollTransfer(1, 5_00, "top_up", START),
        BankrollTransfer(1, -35_00, "cash_out", START),
    ]


def test_an_empty_stake_is_not_cashed_out():
    felt = Felt("KD 9S 7D 9H").deal(stake="100").moves("stand")
    felt.leave(1)
    assert felt.bankroll_transfers == [BankrollTransfer(1, 100_00, "buy_in", START)]


def test_each_bet_has_its_wager_and_its_line_and_all_but_a_push_a_payment():
    felt = insured_split().moves("stand stand")
    assert [(wager.round, wager.kind) for wager in felt.stakings] == [(1, "opening"), (1, "insurance"), (1, "split")]
    assert lines(felt.rounds[1].entries) == [
        (1, "hand", 0, 100_00, "push", 0),
        (1, "hand", 1, 100_00, "win", 100_00),
        (1, "insurance", 0, 50_00, "lose", -50_00),
    ]
    assert felt.payments == [
        Payment(1, None, -50_00, "insurance", round=1, seat=1, index=0, reversal=False),
        Payment(1, None, 100_00, "hand", round=1, seat=1, index=1, reversal=False),
    ]


def test_a_round_is_recorded_from_its_first_bet_to_its_settlement():
    felt = Felt("KD KC 9S QD QC 9H").deal(2)
    record, first_bet = felt.rounds[1], felt.events("bet")[0]["id"]
    assert (record.dealt_at, record.first_event, record.last_event, record.void) == (START, first_bet, None, False)
    record = felt.moves("stand").moves("stand", 2).rounds[1]
    assert (record.first_event, record.last_event) == (first_bet, felt.events("settled")[0]["id"])
    assert (record.dealer_cards, record.void) == (["9S", "9H"], False)


def test_bets_that_are_still_open_have_lines_without_an_outcome():
    felt = Felt("KD AS 9D", insurance=True, hole_card=False).deal()
    felt.move(1, "insurance", take=True)
    assert lines(round_entries(felt.state)) == [
        (1, "hand", 0, 100_00, None, None),
        (1, "insurance", 0, 50_00, None, None),
    ]


def test_a_void_reverses_what_was_paid():
    felt = insured_split()
    felt.run(management.void)
    assert [(payment.amount, payment.reversal) for payment in felt.payments] == [(-50_00, False), (50_00, True)]
    assert [event["outcome"] for event in felt.events("paid")] == ["lose", "void", "void", "void"]


@pytest.mark.parametrize(
    ("script", "outcome", "net"),
    [("KD KC 9S 7D 7C 9H", "win", 2), ("KD KC 9S 9D 9C 9H", "lose", -2), ("KD KC 9S 9D 7C 9H", "push", 0)],
)
def test_a_dealers_line_sums_up_the_game(script, outcome, net):
    felt = pontoon(script, players=2, bet="0.01")
    for move in ("hit", "stand"):
        felt.moves(move).moves(move, 2).moves(move, DEALER)
    line = felt.rounds[1].entries[-1]
    assert lines([line]) == [(0, "dealing", 0, 2, outcome, net)]
    assert (line.player, line.name, line.cards, line.status) == (DEALER, "p99", ["9S", "9H"], "stood")
    assert [payment.dealer for payment in felt.payments] == [DEALER, DEALER]


def test_a_dealers_line_counts_only_the_bets_paid_so_far():
    felt = pontoon("KD KC 9S 7D 7C 9H QD", players=2, bet="0.01").moves("hit").moves("hit", 2).moves("hit", DEALER)
    assert [entry.kind for entry in round_entries(felt.state)] == ["hand", "hand"]
    felt.move(1, "hit")
    assert lines(round_entries(felt.state))[-1] == (0, "dealing", 0, 1, "win", 1)
    felt.run(management.void)
    assert lines(felt.rounds[1].entries)[-1] == (0, "dealing", 0, 2, "void", 0)


def test_a_dealer_who_times_out_and_draws_too_much_is_recorded_as_bust():
    felt = pontoon("KD KS 7D 6H QC", bet="0.01").moves("hit").moves("hit", DEALER).moves("stand")
    felt.wait(10)
    line = felt.rounds[1].entries[-1]
    assert (line.status, line.outcome, line.net) == ("bust", "lose", -1)
