// The hands that the strategy drill asks about in a game, from all of its charts, and how often each is to come.

import { waysToReach } from "./later-hands.js";
import { chanceOf, dealsThatMatter, isPlain } from "./trainer-choice.js";

/** @import { Odds, Rules, StrategyChart } from "openapi" */
/** @import { Cell } from "./material.js" */
/** @typedef {{ cell: Cell, weight: number }} Deal */

const LATER_SHARE = 0.4;
const WEIGHT_OF_AN_EXCEPTION = 5;
const KINDS = /** @type {const} */ (["hard", "soft", "pairs"]);

/**
 * Tells whether the round ends before anybody moves, since the dealer shows a natural.
 * @param {Cell} cell
 */
export const isAgainstNatural = (cell) => ["AT", "TA"].includes(cell.up_card + cell.hole_card);

/**
 * @param {Deal[]} deals
 * @param {number} share What their weights are to add up to.
 */
function scaled(deals, share) {
  const total = deals.reduce((sum, { weight }) => sum + weight, 0);
  return deals.map(({ cell, weight }) => ({ cell, weight: (weight * share) / total }));
}

/**
 * @param {Odds} odds
 * @returns {Deal[]}
 */
function firstDecisions({ chart, charts }) {
  const byHoleCard = Object.entries(charts).filter(([name]) => name.startsWith("hole_"));
  if (!byHoleCard.length) return dealsThatMatter(charts.cards_2 ?? chart);
  return byHoleCard.flatMap(([name, each]) => {
    const hole = name.slice(-1);
    return dealsThatMatter(each).map(({ cell, weight }) => ({ cell: { ...cell, hole_card: hole }, weight: weight * chanceOf(hole) }));
  }).filter(({ cell }) => !isAgainstNatural(cell));
}

/**
 * Returns what sets a further chart's hands apart, or null if they are first decisions or these rules never give one.
 * @param {string} name
 * @param {Rules} rules
 */
function situationOf(name, rules) {
  if (name === "doubled") return rules.double_on === "none" ? null : { after: "double" };
  if (name === "free") return rules.max_hands === 1 ? null : { after: "split" };
  const size = Number(name.match(/^cards_(\d+)$/)?.[1]);
  return size > 2 ? { size } : null;
}

/**
 * @param {StrategyChart} further
 * @param {Partial<Cell>} situation
 * @param {StrategyChart} main
 * @returns {Deal[]}
 */
function laterDecisions(further, situation, main) {
  return KINDS.flatMap((kind) => Object.entries(further[kind])
    .filter(([row, cells]) => row !== "21" && !isPlain(cells) && waysToReach({ ...situation, kind, row }).length)
    .flatMap(([row, cells]) => Object.entries(cells).map(([upCard, moves]) => ({
      cell: { ...situation, kind, row, up_card: upCard },
      weight: moves[0] === main[kind][row]?.[upCard]?.[0] ? 1 : WEIGHT_OF_AN_EXCEPTION,
    }))));
}

/**
 * @param {Odds} odds
 * @param {Rules} rules
 */
export function chartDeals(odds, rules) {
  const later = Object.entries(odds.charts).flatMap(([name, chart]) => {
    const situation = situationOf(name, rules);
    return situation ? scaled(laterDecisions(chart, situation, odds.chart), 1) : [];
  });
  return [...scaled(firstDecisions(odds), 1 - LATER_SHARE), ...scaled(later, LATER_SHARE)];
}
