// A table's side bets and their pay tables.

import { h } from "../ui/dom.js";
import { lineText, sideBetAbout } from "../api/variants.js";

export const sideBetsOf = (rules) => Object.keys(rules.side_bets ?? {});

/** `rows` are pairs of a line and what it pays. */
export function payTable(caption, rows) {
  return h("table.pays", {}, h("caption", {}, caption),
    h("tbody", {}, rows.map(([line, pays]) => h("tr", {}, h("th", { scope: "row" }, line), h("td.amount", {}, pays)))));
}

export function sideBetTable(rules, name) {
  const lines = Object.entries(rules.side_bets[name]).sort(([, one], [, other]) => other - one);
  return payTable(sideBetAbout(name), lines.map(([line, pays]) => [lineText(name, line), `${pays} to 1`]));
}
