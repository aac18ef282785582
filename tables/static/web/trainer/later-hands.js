// How to reach the hands of the further charts: one of so many cards, a doubled one, and the second of a split.

import { pointsOf } from "./trainer-choice.js";

/** @import { Cell } from "./material.js" */
/** @typedef {{ ranks: string[], moves: string[] }} Way The player's cards in the order dealt, and the moves that draw them. */

const RANKS = [..."A23456789T"];
const SMALL = [..."23456789"];
const MOST_OF_A_RANK = 3; // so that a single deck still has one for the dealer
const DOUBLED_STARTS = [["6", "4"], ["7", "3"], ["6", "5"], ["7", "4"], ["8", "3"], ["9", "2"]];

/** @param {string[]} ranks */
const leastOf = (ranks) => ranks.reduce((sum, rank) => sum + (rank === "A" ? 1 : pointsOf(rank)), 0);

/** @param {string[]} ranks */
function rowOf(ranks) {
  const least = leastOf(ranks);
  return ranks.includes("A") && least <= 11 ? `soft ${least + 10}` : `hard ${least}`;
}

/**
 * Returns every hand of this size below 21, with its ranks in rising order.
 * @param {number} size
 * @returns {string[][]}
 */
function handsOf(size) {
  if (size === 0) return [[]];
  return handsOf(size - 1)
    .flatMap((start) => RANKS.slice(RANKS.indexOf(start.at(-1) ?? "A")).map((rank) => [...start, rank]))
    .filter((ranks) => leastOf(ranks) < 21 && ranks.at(-1) !== ranks.at(-1 - MOST_OF_A_RANK));
}

/**
 * A hand stands by itself on 21, and would draw no more.
 * @param {string[]} ranks
 */
const passes21 = (ranks) => ranks.some((_, place) => rowOf(ranks.slice(0, place + 1)) === "soft 21");

/**
 * Returns the ways to reach the hand of a cell that has a `size` or an `after`. There may be none.
 * @param {Omit<Cell, "up_card">} cell
 * @returns {Way[]}
 */
export function waysToReach({ kind, row, size = 2, after }) {
  /** @param {string[]} ranks */
  const fits = (ranks) => (ranks.length === 2 && ranks[0] === ranks[1] ? `pairs ${ranks[0]}` : rowOf(ranks)) === `${kind} ${row}`;
  if (after === "split") {
    // The first hand takes a ten and stands. Split aces get no decision, and nobody splits tens.
    return SMALL.flatMap((paired) => RANKS.filter((rank) => fits([paired, rank]))
      .map((rank) => ({ ranks: [paired, paired, "T", rank], moves: ["split", "stand"] })));
  }
  const hands = after === "double"
    ? DOUBLED_STARTS.flatMap((start) => RANKS.map((rank) => [...start, rank]))
    : handsOf(size).flatMap((ranks) => [ranks, ranks.toReversed()]);
  return hands.filter((ranks) => fits(ranks) && !passes21(ranks)).map((ranks) => ({ ranks, moves: ranks.slice(2).map(() => after ?? "hit") }));
}
