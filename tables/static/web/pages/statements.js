// A player's hands and ledger, as lists that can be read on and downloaded.

import { BASE } from "../api/api.js";
import { cardImage } from "../ui/cards.js";
import { h } from "../ui/dom.js";
import { bonusText, lineText, sideBetTitle } from "../api/variants.js";
import { cents, money, signed, tone } from "../ui/money.js";
import { pagedTable } from "../ui/paged-table.js";
import { placeOf, tableTitle } from "./table-title.js";
import { ZONE } from "../ui/times.js";
import { capital, isRescue, timeText } from "../ui/words.js";

const LEDGER_KINDS = {
  grant: "Starting bankroll",
  refill: "Daily refill",
  buy_in: "Sat down",
  top_up: "Added chips",
  cash_out: "Left the table",
};
const FROM_BANKROLL_KINDS = { buy_in: "Bet", top_up: "Double, split or insurance", cash_out: "Paid out" };
const TOURNAMENT_KINDS = { buy_in: "Tournament fee", cash_out: "Tournament prize, or fee returned" };

export const whenCell = (at, where) => h("td", {}, timeText(at), h("div.muted", {}, where));
export const changeCell = (amount) => h(`td.amount.${tone(amount)}`, {}, signed(amount));

function resultCell(hand) {
  const outcome = isRescue(hand.outcome, hand) ? "Rescue" : capital(hand.outcome);
  const how = hand.line ? lineText(hand.name, hand.line) : hand.bonus && bonusText(hand.bonus);
  return h("td", {}, hand.kind === "dealing" ? "Dealt" : outcome, how && h("div.muted", {}, how));
}

function tournamentRow(line) {
  const prize = cents(line.bet) + cents(line.net);
  return h("tr", {}, whenCell(line.at, placeOf(line)), h("td", {}, "Tournament"), h("td", {}, prize ? `Prize of ${money(prize)}` : "No prize"),
    h("td.amount", {}, line.bet, h("div.muted", {}, "fee")), changeCell(line.net));
}

function handRow(hand) {
  if (hand.kind === "tournament") return tournamentRow(hand);
  return h("tr", {},
    whenCell(hand.at, `${tableTitle(hand)}, round ${hand.round}`),
    h("td", {}, hand.kind === "side_bet" && sideBetTitle(hand.name), hand.kind === "insurance" ? "Insurance" : h("div.small-cards", {}, hand.cards.map(cardImage))),
    resultCell(hand),
    h("td.amount", {}, hand.bet, cents(hand.free ?? 0) > 0 && h("div.muted", {}, `and ${hand.free} free`)),
    changeCell(hand.net));
}

function ledgerRow(line) {
  const { at, table, kind, reason, amount, balance } = line;
  const byOperator = `${amount.startsWith("-") ? "Debit" : "Credit"} by the operator`;
  const atTable = line.from_bankroll ? FROM_BANKROLL_KINDS : LEDGER_KINDS;
  const kinds = line.tournament ? TOURNAMENT_KINDS : atTable;
  const transfer = amount.startsWith("-") ? "Sent to another player" : "Received from another player";
  const what = { ...kinds, adjustment: byOperator, transfer }[kind] ?? capital(kind);
  return h("tr", {}, whenCell(at, table && placeOf(line)), h("td", {}, what, h("div.muted", {}, reason)), changeCell(amount), h("td.amount", {}, balance));
}

/** `name` is the list's in the API, and `layout` is for `pagedTable`. */
export function statement(title, name, layout, firstPage) {
  const address = `${BASE}/me/${name}.csv?spreadsheet=${encodeURIComponent(ZONE)}`;
  const beside = h("a", { href: address, download: true }, `${capital(name)} as CSV`);
  return h("section.box", { "aria-label": title }, h("h2", {}, title), pagedTable({ ...layout, beside }, firstPage));
}

export const HANDS = { heads: ["When", "Cards", "Result", "Bet", "Net"], row: handRow, more: "Earlier hands" };
const LEDGER = { heads: ["When", "What", "Amount", "Bankroll"], row: ledgerRow, more: "Earlier lines" };

export const handHistory = (page) => statement("Hand history", "hands", HANDS, page);
export const ledger = (page) => statement("Ledger", "ledger", LEDGER, page);
