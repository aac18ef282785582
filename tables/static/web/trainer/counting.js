// The arithmetic of counting, and counts as people read and type them.

/** @import { Count, Play } from "./material.js" */

export const CARDS_PER_DECK = 52;

/**
 * @param {Count} count
 * @param {string} card A card, or just its rank.
 */
export const tagOf = (count, card) => count.tags[card.charAt(0)] ?? 0;

/** @param {Count} count */
export const hasHalves = (count) => !Object.values(count.tags).every(Number.isInteger);

/**
 * @param {number} running
 * @param {number} unseen
 */
export const trueCount = (running, unseen) => Math.floor((CARDS_PER_DECK * running) / unseen);

/** @param {number} count */
export const signed = (count) => (count > 0 ? `+${count}` : String(count).replace("-", "−"));

/**
 * Reads a count such as +3, −2, 1.5, 1,5, -½ or 1 1/2. Returns null for anything else.
 * @param {string} text
 */
export function parseCount(text) {
  const plain = text.replace(/\s*(½|1\/2)/, ".5").normalize("NFKC").replace(/[\u2010-\u2015\u2212]/, "-").replace(",", ".");
  const [, sign, digits] = plain.match(/^\s*([+-]?)\s*(\d+\.?\d*|\.\d+)\s*$/) ?? [];
  return digits ? Number(sign + digits) : null;
}

/**
 * Returns the right move at a count: that of the first play that holds, or else the best move that no play names.
 * @param {Play[]} plays Those for this hand.
 * @param {number} count
 * @param {Record<string, number>} values What each legal move is worth off the top of the shoe.
 */
export function moveAt(plays, count, values) {
  const legal = plays.filter(({ move }) => move in values);
  const holding = legal.find(({ threshold, below }) => count < threshold === below);
  // No chart goes on to a move that is worth less than both hitting and standing.
  const least = Math.min(values.hit ?? -Infinity, values.stand ?? -Infinity);
  const ranked = Object.entries(values).filter(([, value]) => value >= least).sort(([, one], [, other]) => other - one).map(([move]) => move);
  const unnamed = ranked.find((move) => !legal.some((play) => play.move === move));
  return holding?.move ?? unnamed ?? ranked.find((move) => move === "hit" || move === "stand") ?? "stand";
}
