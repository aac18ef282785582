// Cards that make a hand of one cell of the strategy chart.

import { anyOf } from "./chance.js";
import { waysToReach } from "./later-hands.js";
import { pointsOf } from "./trainer-choice.js";

const NO_ACES = [..."23456789T"];
const LETTERS = { hit: "H", stand: "S" };

const sumOf = (ranks) => ranks.reduce((sum, rank) => sum + pointsOf(rank), 0);

function ranksFor({ kind, row, up_card: upCard, best }, chart) {
  if (kind === "insurance") return [anyOf([..."789"]), "T"];
  if (kind === "pairs") return [row, row];
  const starts = (kind === "soft" ? ["A"] : NO_ACES).flatMap((first) => NO_ACES.map((second) => [first, second]));
  const makeRow = (hands) => hands.filter((ranks) => sumOf(ranks) === Number(row));
  const twos = makeRow(starts.filter(([first, second]) => first !== second));
  const threes = makeRow(starts.flatMap((start) => NO_ACES.map((third) => [...start, third])));
  // If the chart's move was not the best when the player erred, it was not allowed, as a double is not on three cards.
  const hadMoreCards = best in LETTERS && chart[kind][row][upCard][0] !== LETTERS[best];
  const hands = (hadMoreCards ? [threes, twos] : [twos, threes]).find((each) => each.length);
  if (hands) return anyOf(hands);
  return kind === "soft" ? ["A", "A"] : ["2", "2"]; // only a pair makes soft 12 or hard 4
}

function wayTo(cell, chart) {
  if (cell.size || cell.after) return anyOf(waysToReach(cell));
  const ranks = ranksFor(cell, chart);
  return { ranks, moves: ranks.slice(2).map(() => "hit") };
}

/**
 * Returns `{cards, upCard, holeCard}`, all different and all of `deck`, and the `moves` that lead to the hand.
 * Unless the cell names the hole card, that gives the dealer no natural.
 */
export function cardsFor(cell, chart, deck) {
  const ten = anyOf(deck.filter((card) => "TJQK".includes(card[0])))[0]; // one for all, since some tables split only two of a rank
  const dealt = [];
  function deal(rank) {
    dealt.push(anyOf(deck.filter((card) => card[0] === (rank === "T" ? ten : rank) && !dealt.includes(card))));
    return dealt.at(-1);
  }
  const { ranks, moves } = wayTo(cell, chart);
  const hole = cell.hole_card || NO_ACES.findLast((rank) => rank !== "T" && !ranks.includes(rank));
  return { cards: ranks.map(deal), upCard: deal(cell.up_card), holeCard: deal(hole), moves };
}
