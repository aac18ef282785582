// What the side bets and their lines are called. What they pay is in a table's rules, and one that is not here still plays.

import { h } from "../ui/dom.js";
import { spelledOut } from "../api/games.js";

export const SIDE_BETS = {
  perfect_pairs: {
    title: "Perfect Pairs",
    about: "It wins if your first two cards are of one rank.",
    lines: { perfect: "Pair of one suit", coloured: "Pair of one colour", mixed: "Red and black pair" },
  },
  plus_three: {
    title: "21+3",
    about: "It wins if your first two cards and the dealer's first make a poker hand.",
    lines: { suited_trips: "Three of a kind in one suit", trips: "Three of a kind" },
  },
  lucky_ladies: {
    title: "Lucky Ladies",
    about: "It wins if your first two cards make 20.",
    lines: {
      queens_and_natural: "Two queens of hearts against a blackjack",
      queens: "Two queens of hearts",
      matched: "20 of one rank and suit",
      suited: "20 of one suit",
      any: "Any 20",
    },
  },
  buster: {
    title: "Buster",
    about: "It wins if the dealer busts, and pays by the number of the dealer's cards.",
    lines: { three: "Three cards", four: "Four cards", five: "Five cards", six: "Six cards", seven: "Seven cards", eight: "Eight or more cards" },
  },
};

export const sideBetsOf = (rules) => Object.keys(rules.side_bets ?? {});
export const sideBetTitle = (name) => SIDE_BETS[name]?.title ?? spelledOut(name);
export const sideBetAbout = (name) => SIDE_BETS[name]?.about ?? "";
export const lineText = (name, line) => SIDE_BETS[name]?.lines[line] ?? spelledOut(line);

/** `rows` are pairs of a line and what it pays. */
export function payTable(caption, rows) {
  return h("table.pays", {}, h("caption", {}, caption),
    h("tbody", {}, rows.map(([line, pays]) => h("tr", {}, h("th", { scope: "row" }, line), h("td.amount", {}, pays)))));
}

export function sideBetTable(rules, name) {
  const lines = Object.entries(rules.side_bets[name]).sort(([, one], [, other]) => other - one);
  return payTable(sideBetAbout(name), lines.map(([line, pays]) => [lineText(name, line), `${pays} to 1`]));
}
