"""The standings at a tournament's table: who still plays, when the table ends, and who goes on."""

from collections.abc import Callable, Collection, Mapping

from blackjack_api.values.events import TournamentProgress
from tables.engine.state import Contest, Standing

MAX_PLAYOFF_HANDS = 10

Score = Callable[[Standing], tuple[int, int]]


def _score(standing: Standing) -> tuple[int, int]:
    return standing.chips, standing.hands


def _with_status(contest: Contest, status: str) -> list[Standing]:
    return [each for each in contest.standings if each.status == status]


def live_seats(contest: Contest, min_bet: int) -> list[int]:
    """Return the seats that play the next hand, in order. There are none once the table is decided."""
    can_bet = [each for each in _with_status(contest, "playing") if each.chips >= min_bet]
    return sorted(each.seat for each in can_bet or _with_status(contest, "tied"))


def count_hand(contest: Contest, stakes: Mapping[int, int]) -> None:
    """Take in a hand. `stakes` has what each seat that played it was left with."""
    if contest.playoff_after is not None:
        contest.playoff_played += 1
        return
    contest.played += 1
    for each in contest.standings:
        if each.seat in stakes:
            each.chips, each.hands = stakes[each.seat], each.hands + 1


def forfeit_absent(contest: Contest, seated: Collection[int]) -> None:
    for each in contest.standings:
        if each.seat not in seated:
            each.chips, each.status, each.left = 0, "done", True


def after_penalty(chips: int, unplayed: int, min_bet: int) -> int:
    """Return a racer's final chips. Without a cost for each unplayed hand, stopping while ahead would pay."""
    return max(0, chips - unplayed * min_bet)


def _split_at_cut(players: list[Standing], places: int, score: Score) -> tuple[list[Standing], list[Standing]]:
    """Return those who are clearly within the first `places`, and those who tie across that cut."""
    if len(players) <= places:
        return players, []
    first_out = sorted(map(score, players), reverse=True)[places]
    clear = [each for each in players if score(each) > first_out]
    return clear, [each for each in players if score(each) == first_out] if len(clear) < places else []


def decide(contest: Contest, min_bet: int, stakes: Mapping[int, int]) -> None:
    """Make the cut if it is due. `stakes` are those after a hand that was just played, or empty."""
    last_to_remain = contest.advance or (1 if contest.format == "knockout" else 0)
    if contest.playoff_after is not None:
        _cut(contest, _with_status(contest, "tied"), lambda each: (stakes.get(each.seat, 0), 0))
    elif contest.stopped or contest.played == contest.hands or len(live_seats(contest, min_bet)) <= last_to_remain:
        _cut(contest, _with_status(contest, "playing"), _score)
        if _with_status(contest, "tied"):
            contest.playoff_after = contest.counted_round


def _cut(contest: Contest, players: list[Standing], score: Score) -> None:
    places = 0 if contest.stopped else contest.advance - len(_with_status(contest, "through"))
    through, tied = _split_at_cut(players, places, score)
    if contest.playoff_played == MAX_PLAYOFF_HANDS:
        through, tied = [*through, *tied][:places], []  # they are in the order of the lot
    for each in players:
        each.status = "through" if each in through else "tied" if each in tied else "done"


def progress(contest: Contest, min_bet: int) -> TournamentProgress:
    """Return the table's part of the tournament as everyone sees it. Its lists are sorted, which hides the lot."""
    leading, _ = _split_at_cut(_with_status(contest, "playing"), contest.advance, _score)
    in_playoff = contest.playoff_after is not None
    return TournamentProgress(
        id=contest.id,
        stage=contest.stage,
        hand=contest.played + (not (contest.is_over or in_playoff)),
        hands=contest.hands,
        button=contest.button,
        format=contest.format,
        advance=contest.advance,
        advancing=sorted(each.seat for each in leading + _with_status(contest, "through")),
        out=sorted(each.seat for each in contest.standings if each.chips < min_bet),
        playoff=sorted(each.seat for each in _with_status(contest, "tied")),
        playoff_hand=contest.playoff_played + (in_playoff and not contest.is_over),
        over=contest.is_over,
    )
