// Which cell of the strategy chart the trainer asks about next.

import { cents } from "../ui/money.js";
import { cellKey } from "./strategy.js";

const RANKS = [..."23456789TA"];
const OWN_SHARE = 0.6;
export const HANDS_BETWEEN_REPEATS = 3;

export const chanceOf = (rank) => (rank === "T" ? 4 : 1) / 13;
export const pointsOf = (rank) => ({ T: 10, A: 11 })[rank] ?? Number(rank);

function rowOf(first, second) {
  if (first === second) return { kind: "pairs", row: first };
  return { kind: [first, second].includes("A") ? "soft" : "hard", row: String(pointsOf(first) + pointsOf(second)) };
}

/** Whether the row's move is the same against every card, and is just to hit or to stand. */
export const isPlain = (cells) => ["H", "S"].some((letter) => Object.values(cells).every(([best]) => best === letter));

/** Every deal that takes some thought, weighted by how often it comes and by how much the best move puts at stake. */
export function dealsThatMatter(chart) {
  const rows = RANKS.flatMap((first) => RANKS.map((second) => ({ ...rowOf(first, second), chance: chanceOf(first) * chanceOf(second) })));
  return rows.filter(({ kind, row }) => row !== "21" && !isPlain(chart[kind][row])).flatMap(({ kind, row, chance }) =>
    RANKS.map((upCard) => {
      const stakes = "DP".includes(chart[kind][row][upCard][0]) ? 2 : 1;
      return { cell: { kind, row, up_card: upCard }, weight: chance * chanceOf(upCard) * stakes };
    }));
}

export function drawByWeight(candidates) {
  let left = Math.random() * candidates.reduce((sum, { weight }) => sum + weight, 0);
  return (candidates.find(({ weight }) => (left -= weight) < 0) ?? candidates.at(-1)).cell;
}

/** Returns `{cell, reason}`. The reason is "missed" in the trainer, a "mistake" at the tables, or that it "matters". */
export function chooseCell({ deals, mistakes }, { asked, recent, missed }) {
  const isFresh = ({ cell }) => !recent.includes(cellKey(cell));
  const due = missed.find(isFresh);
  if (due) return { cell: due.cell, reason: "missed" };
  // The root, so that one dear mistake does not crowd out all the others.
  const own = mistakes.map((cell) => ({ cell, weight: Math.sqrt(cents(cell.cost) + 1) })).filter(isFresh);
  if (own.length && asked === 0) return { cell: own[0].cell, reason: "mistake" };
  if (own.length && Math.random() < OWN_SHARE) return { cell: drawByWeight(own), reason: "mistake" };
  return { cell: drawByWeight(deals.filter(isFresh)), reason: "matters" };
}
