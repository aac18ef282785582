"""Words and lays out tournaments: their terms, the stacks at a table, and the standings."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta

from rich.text import Text

from blackjack_api.terminal.names import isolated, name_of, player_name
from blackjack_api.terminal.screen import text
from blackjack_api.values.events import TournamentProgress
from blackjack_api.values.money import cents_of, format_money
from blackjack_api.values.tournaments import StandingView, TournamentView
from blackjack_api.values.views import TableView, stack_of

STANDINGS_SHOWN = 20
_WORTH_WAITING = timedelta(minutes=2)


def command_for(url: str | None, tournament_id: str) -> str:
    return " ".join(filter(None, ["blackjack play", url, "--tournament", tournament_id]))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def local_time(moment: str) -> str:
    return f"{datetime.fromisoformat(moment).astimezone():%a %Y-%m-%d %H:%M %Z}"


def _is_far_off(moment: str | None) -> bool:
    return moment is not None and datetime.fromisoformat(moment) - datetime.now(UTC) > _WORTH_WAITING


def starts_much_later(tournament: TournamentView) -> bool:
    """Whether it is a race that starts too far off to wait for. Unlike a knockout, it can be played at any time."""
    is_due_by_clock = tournament.format == "race" and tournament.status == "open" and not tournament.players
    return is_due_by_clock and _is_far_off(tournament.starts_at)


def ends_much_later(tournament: TournamentView) -> bool:
    """Whether it is a race whose result is too far off to wait for."""
    return not tournament.ended_at and _is_far_off(tournament.ends_at)


def schedule(tournament: TournamentView) -> str:
    """Say when it starts or ends."""
    if tournament.status == "open":
        when = [f"on {local_time(tournament.starts_at)}"] if tournament.starts_at else []
        when += [f"with {tournament.players} entrants"] if tournament.players else []
        return f"It starts {' or '.join(when) or 'when its host says so'}."
    if tournament.status == "cancelled":
        return "It was cancelled" + (", and all fees go back." if cents_of(tournament.entry_fee) else ".")
    if tournament.status == "finished":
        return "It is over."
    return f"It ends on {local_time(tournament.ends_at)}." if tournament.ends_at else f"Stage {tournament.stage} is on."


def terms(tournament: TournamentView) -> str:
    fee = f"entry fee {tournament.entry_fee}" if cents_of(tournament.entry_fee) else "free to enter"
    play = f"a {tournament.format} of {counted(tournament.hands, 'hand')}{' a stage' if tournament.seats else ''}"
    pool = f", pool {tournament.pool}" if cents_of(tournament.pool) else ""
    return f"{isolated(tournament.name)}: {play}, {fee}, {counted(tournament.entrants, 'entrant')}{pool}."


def listing(tournaments: Iterable[TournamentView]) -> Text:
    lines = []
    for each in tournaments:
        lines.append(Text.assemble(text(each.id, "bold cyan"), "  (entered)" if each.you else ""))
        lines += [text(f"  {terms(each)}"), text(f"  {schedule(each)}", "dim")]
    return Text("\n").join(lines)


def _heading(progress: TournamentProgress) -> str:
    if progress.over:
        return "Play at this table is over."
    if progress.playoff:
        return f"Play-off hand {progress.playoff_hand}: those who tie at the cut play with fresh stacks."
    left = progress.hands - progress.hand
    hand = f"Hand {progress.hand} of {progress.hands}, {f'{left} more after it' if left else 'the last'}."
    if not progress.advance:
        return hand
    return f"{hand} The best {f'{progress.advance} go' if progress.advance > 1 else 'goes'} on."


def _notes(progress: TournamentProgress, seat: int, bet: str) -> str:
    is_decided = progress.over or bool(progress.playoff)
    notes = {
        "button": seat == progress.button and progress.format == "knockout" and not progress.over,
        "goes on" if is_decided else "would go on": seat in progress.advancing,
        "in the play-off": seat in progress.playoff,
        "out": seat in progress.out and seat not in progress.playoff,
        f"bet {bet}": bet != "0.00",
    }
    return ", ".join(note for note, applies in notes.items() if applies)


def _row(figures: str, name: str, notes: str, *, is_own: bool) -> Text:
    """Lay out one line. The name follows the figures, since terminals disagree on how wide a name is."""
    who = text(f"{name} (you)", "bold cyan") if is_own else text(name)
    return Text.assemble(f"  {figures}  ", who, (f"  [{notes}]" if notes else "", "yellow"))


def stacks(view: TableView) -> Text:
    """List a table's stacks, the largest first. They include any bets that are down."""
    assert view.tournament
    assert view.you
    lines = [text(_heading(view.tournament), "bold")]
    for seat in sorted(view.seats, key=stack_of, reverse=True):
        notes = _notes(view.tournament, seat.seat, seat.bet)
        lines.append(
            _row(f"{format_money(stack_of(seat)):>10}", name_of(seat), notes, is_own=seat.seat == view.you.seat)
        )
    return Text("\n").join(lines)


def standings(tournament: TournamentView, rows: Sequence[StandingView], username: str | None = None) -> Text:
    """List some rows of the standings. The row of `username` is marked as the reader's."""
    lines = [text("Final standings:" if tournament.status == "finished" else "Standings so far:", "bold")]
    for row in rows:
        notes = [f"stage {row.stage}" if tournament.stage > 1 else counted(row.hands, "hand")]
        notes += [f"prize {row.prize}"] if row.prize and cents_of(row.prize) else []
        name = player_name(row.player, row.display_name)
        lines.append(_row(f"{row.rank:>3}. {row.chips:>10}", name, ", ".join(notes), is_own=row.player == username))
    if (more := tournament.entrants - len(rows)) > 0:
        lines.append(text(f"  and {more} more", "dim"))
    return Text("\n").join(lines)


def placing(tournament: TournamentView) -> str | None:
    """Say how the reader stands, as in "rank 2 of 7, with a prize of 30.00", or None if they have no rank."""
    if not (you := tournament.you) or you.rank is None:
        return None
    prize = f", with a prize of {you.prize}" if you.prize and cents_of(you.prize) else ""
    return f"rank {you.rank} of {tournament.entrants}{prize}"
