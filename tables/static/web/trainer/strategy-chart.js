// A strategy chart of the odds, drawn as three tables, with a player's mistakes marked on it.

import { h } from "../ui/dom.js";
import { MOVE_LETTERS, cellKey, rankText } from "./strategy.js";
import { capital } from "../ui/words.js";

const UP_CARDS = [..."23456789TA"];
const totals = (low, high) => Array.from({ length: high - low + 1 }, (_, index) => String(low + index));
// In plain blackjack the move never changes above and below the usual rows.
const PARTS = [
  { kind: "hard", title: "Hard totals", rows: totals(4, 21), usual: totals(8, 17) },
  { kind: "soft", title: "Soft totals", rows: totals(12, 21), usual: totals(13, 20) },
  { kind: "pairs", title: "Pairs", rows: UP_CARDS, usual: UP_CARDS },
];

export const CHART_KEY = "H is hit, S stand, D double, P split and R surrender.";

function chartPart({ kind, title, rows, usual }, chart, { mistakes = [], isWhole = false }) {
  function cell(row, upCard) {
    const moves = chart[kind][row][upCard] ?? "";
    const numbers = mistakes.flatMap((each, index) => (each && cellKey(each) === cellKey({ kind, row, up_card: upCard }) ? [index + 1] : []));
    const mark = numbers.length > 0 && h("sup", {}, h("span.unseen", {}, "your mistake "), numbers.join());
    const best = MOVE_LETTERS[moves[0]];
    return best ? h(`td.move.${best}${mark ? ".mistaken" : ""}`, { title: capital(best) }, isWhole ? moves : moves[0], mark) : h("td");
  }
  const isWanted = (row) => isWhole || usual.includes(row) || mistakes.some((each) => each?.kind === kind && each.row === row);
  const shown = rows.filter((row) => chart[kind][row] && isWanted(row));
  return shown.length > 0 && h("table.strategy", {}, h("caption", {}, title),
    h("thead", {}, h("tr", {}, h("td"), UP_CARDS.map((card) => h("th", { scope: "col" }, rankText(card))))),
    h("tbody", {}, shown.map((row) => h("tr", {}, h("th", { scope: "row" }, rankText(row)), UP_CARDS.map((upCard) => cell(row, upCard))))));
}

/** `mistakes` are numbered by their place, and a null is passed over. `isWhole` shows every row, and every move of a cell. */
export const strategyChart = (chart, how) => h("div.strategies", {}, PARTS.map((part) => chartPart(part, chart, how)));
