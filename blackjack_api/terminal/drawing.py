"""Draws a table's view as a picture, or as plain lines."""

from collections.abc import Iterator

from rich.align import Align
from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Column, Table
from rich.text import Text

from blackjack_api.client.drop_in import bets_from_bankroll
from blackjack_api.terminal.names import isolated, name_of
from blackjack_api.terminal.screen import text
from blackjack_api.terminal.widths import fit_label
from blackjack_api.values.events import HandView, SideBetView
from blackjack_api.values.views import SeatView, TableView

_SUITS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
_BACK = ("╭────╮", "│░░░░│", "│░░░░│", "╰────╯")
_BACK_STYLE = "color(231) on color(25)"
_COVERED_CARD_WIDTH = 3
_MAX_TITLE_WIDTH = 44
_MAX_ROW_TITLE_WIDTH = 24
_VERDICTS = {
    "win": ("Winner!", "bold black on green"),
    "blackjack": ("Blackjack!", "bold black on green"),
    "bust": ("Busted!", "bold red"),
    "lose": ("Lost", "red"),
    "push": ("Push", "yellow"),
    "surrender": ("Surrendered", "yellow"),
    "void": ("Void", "yellow"),
}


def card_name(card: str) -> str:
    return card[0].replace("T", "10") + _SUITS.get(card[1], "?")


def signed(amount: str) -> str:
    return amount if amount.startswith("-") or amount == "0.00" else f"+{amount}"


def _card_style(card: str) -> str:
    return f"bold color({160 if card[1] in 'HD' else 16}) on color(231)"


def _card(card: str | None) -> list[Text]:
    if card is None:
        return [Text(row, _BACK_STYLE) for row in _BACK]
    rank, suit = card_name(card)[:-1], card_name(card)[-1]
    rows = (_BACK[0], f"│{rank:<4}│", f"│{suit}  {suit}│", _BACK[-1])
    return [Text(row, _card_style(card)) for row in rows]


def _cards(cards: list[str | None]) -> Text:
    """Draw cards side by side. Those of a long hand overlap."""
    pictures = [_card(card) for card in cards]
    if len(cards) > 3:
        pictures[:-1] = [[row[:_COVERED_CARD_WIDTH] for row in picture] for picture in pictures[:-1]]
    gap = Text("" if len(cards) > 3 else " ")
    return Text("\n").join(gap.join(rows) for rows in zip(*pictures, strict=True))


def _total(total: int | None, soft: bool | None) -> str:
    return f"{'soft ' if soft and total != 21 else ''}{total}" if total else ""


def _chips(hand: HandView) -> str:
    amounts = {"bet": hand.bet, "free": hand.free}
    return " + ".join(f"{kind} {amount}" for kind, amount in amounts.items() if amount != "0.00")


def _caption(hand: HandView) -> Text:
    parts = [text(_total(hand.total, hand.soft), "bold"), text(_chips(hand), "dim")]
    if verdict := _VERDICTS.get("bust" if hand.status == "bust" else hand.outcome or hand.status):
        label, style = verdict
        parts[1] = text(f"{label} {signed(hand.net)}" if hand.net and hand.net != "0.00" else label, style)
    if hand.bonus:
        parts.append(text(f"bonus: {hand.bonus}", "green"))
    return Text("  ").join(part for part in parts if part)


def _side_bet(bet: SideBetView) -> Text:
    if bet.net is None:
        return text(f"{bet.name} {bet.bet}", "dim")
    if bet.line:
        return text(f"{bet.name} {signed(bet.net)} ({bet.line})", "green")
    return text(f"{bet.name} void", "yellow") if bet.net == "0.00" else text(f"{bet.name} {bet.net}", "red")


def _side_bets(view: TableView, seat: SeatView, index: int) -> list[SideBetView]:
    """Return the side bets of a box with its last hand, leaving out those placed for the next round."""
    box = seat.hands[index].box
    if any(later.box == box for later in seat.hands[index + 1 :]):
        return []
    dealt = (bet for bet in seat.side_bets if view.phase != "betting" or bet.net is not None)
    return [bet for bet in dealt if bet.box == box]


def _box(seat: SeatView, index: int) -> str:
    """Label a hand with its box and, after a split, with the hand number that the commentary uses."""
    if not (last := seat.hands[-1].box):
        return ""
    return f"box {seat.hands[index].box + 1}" + (f", hand {index + 1}" if len(seat.hands) > last + 1 else "")


def _is_awaited(view: TableView, seat: int, hand: int = 0) -> bool:
    if view.phase == "betting":  # a turn to bet is not for the last round's hands, which are still on show
        return False
    return view.turn is not None and (view.turn.seat, view.turn.hand or 0) == (seat, hand)


def _marked(caption: Text, is_awaited: bool, mark: str) -> Text:
    return Text.assemble((mark, "bold yellow"), caption) if is_awaited else caption


def _seat_title(view: TableView, seat: SeatView, max_width: int | None = None) -> Text:
    """Label a seat. To fit `max_width`, the name is cut short and the note after it is kept."""
    is_own = not view.hot_seat and view.you is not None and view.you.seat == seat.seat
    note = " (you)" if is_own else " (bot)" if seat.bot else ""
    title = text(f"{seat.seat} {name_of(seat)}", "bold cyan" if is_own else "bold")
    return fit_label(title, max_width, note) if max_width else title + note


def _seat_money(view: TableView, seat: SeatView) -> Text:
    insurance = f", insured {seat.insurance}" if seat.insurance not in (None, "0.00") else ""
    funds = f"{'stack' if view.tournament else 'stake'} {seat.stake}"
    if bets_from_bankroll(view):  # which only its owner sees
        bankroll = view.you.bankroll if view.you and view.you.seat == seat.seat and not view.own_currency else None
        funds = f"bankroll {bankroll}" if bankroll else ""
    return text((funds + insurance).removeprefix(", "), "dim")


def _dealer_title(view: TableView, max_width: int | None = None) -> Text:
    dealer = view.dealer
    name = name_of(dealer)
    title = text("Dealer" if name in ("", "Dealer") else f"Dealer {name}", "bold")
    stake = text(f"  stake {dealer.stake}" if dealer.stake else "", "dim")
    return Text.assemble(fit_label(title, max_width) if max_width else title, stake)


def _dealer_caption(view: TableView) -> Text:
    total = text(_total(view.dealer.total, view.dealer.soft), "bold")
    return Text.assemble(total, "  ", _VERDICTS["bust"]) if view.dealer.total > 21 else total


def _hand(view: TableView, seat: SeatView, index: int) -> RenderableType:
    hand = seat.hands[index]
    heading = [Text(box, "dim")] if (box := _box(seat, index)) else []
    caption = _marked(_caption(hand), _is_awaited(view, seat.seat, index), "▶ ")
    return Group(*heading, _cards(hand.cards), caption, *map(_side_bet, _side_bets(view, seat, index)))


def _seat(view: TableView, seat: SeatView) -> RenderableType:
    hands = [_hand(view, seat, index) for index in range(len(seat.hands))]
    grid = Table.grid(padding=(0, 2))
    for first in range(0, len(hands), 3):
        grid.add_row(*hands[first : first + 3])
    title = _seat_title(view, seat, _MAX_TITLE_WIDTH)
    return Group(title, _seat_money(view, seat), grid if hands else Text("no cards", "dim"))


def _panel(view: TableView, *parts: RenderableType) -> Panel:
    queue = f", {len(view.queue)} in the queue" if view.queue else ""
    title = fit_label(text(isolated(view.name)), 72, f", round {view.round}")
    subtitle = text(f"{view.shoe.cards_left} cards in the shoe{queue}")
    return Panel(Group(*parts), title=title, subtitle=subtitle, border_style="green", width=100)


def _drawn_dealer(view: TableView) -> RenderableType:
    caption = _marked(_dealer_caption(view), _is_awaited(view, 0), "▶ ")
    return Group(*map(Align.center, (_dealer_title(view, _MAX_TITLE_WIDTH), _cards(view.dealer.cards), caption)))


def _small_cards(cards: list[str | None]) -> Text:
    return Text(" ").join(
        Text(card_name(card), _card_style(card)) if card else Text("░░", _BACK_STYLE) for card in cards
    )


def _rows(view: TableView, seats: list[SeatView], *, with_dealer: bool = False) -> RenderableType:
    """Draw one line for each hand. Of the side bets, only the player's own that have not lost fit."""
    grid = Table.grid(Column(), Column(no_wrap=True, max_width=_MAX_ROW_TITLE_WIDTH), padding=(0, 1))

    def add(is_awaited: bool, *cells: Text | str) -> None:
        grid.add_row(Text("▶" if is_awaited else " ", "bold yellow"), *cells)

    for seat in seats:
        title, money = _seat_title(view, seat, _MAX_ROW_TITLE_WIDTH), _seat_money(view, seat)
        for index, hand in enumerate(seat.hands):
            cards = Text.assemble((f"{box} " if (box := _box(seat, index)) else "", "dim"), _small_cards(hand.cards))
            is_own = view.you is not None and view.you.seat == seat.seat
            side_bets = [_side_bet(bet) for bet in _side_bets(view, seat, index) if bet.net is None or bet.line]
            caption = _caption(hand)
            if is_own and side_bets:
                caption = Text.assemble(caption, "\n", Text(", ").join(side_bets))
            add(_is_awaited(view, seat.seat, index), "" if index else title, cards, caption, "" if index else money)
        if not seat.hands:
            add(False, title, Text("no cards", "dim"), "", money)
    if with_dealer:
        title = _dealer_title(view, _MAX_ROW_TITLE_WIDTH)
        add(_is_awaited(view, 0), title, _small_cards(view.dealer.cards), _dealer_caption(view))
    return grid


def pictures(view: TableView) -> Iterator[RenderableType]:
    """Yield ever smaller pictures. The last ends with the player's and the dealer's cards, in case it scrolls."""
    seats = Columns([_seat(view, seat) for seat in view.seats], padding=(1, 4))
    yield _panel(view, _drawn_dealer(view), Align.center(seats))
    yield _panel(view, _drawn_dealer(view), Align.center(_rows(view, view.seats)))
    own = view.you.seat if view.you else None
    yield _panel(view, _rows(view, sorted(view.seats, key=lambda seat: seat.seat == own), with_dealer=True))


def plain_lines(view: TableView) -> RenderableType:
    def line(title: Text, cards: list[str | None], caption: Text, is_awaited: bool) -> Text:
        shown = text(" ".join(card or "??" for card in cards))
        return Text.assemble("* " if is_awaited else "  ", title, ": ", shown, "  ", caption)

    lines = [line(_dealer_title(view), view.dealer.cards, _dealer_caption(view), _is_awaited(view, 0))]
    for seat in view.seats:
        title = Text(", ").join(filter(None, [_seat_title(view, seat), _seat_money(view, seat)]))
        for index, hand in enumerate(seat.hands):
            where = Text.assemble(title, f", {box}" if (box := _box(seat, index)) else "")
            caption = Text("; ").join([_caption(hand), *map(_side_bet, _side_bets(view, seat, index))])
            lines.append(line(where, hand.cards, caption, _is_awaited(view, seat.seat, index)))
    return Text("\n").join(lines)
