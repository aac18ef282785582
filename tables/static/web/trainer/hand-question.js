// One hand on the felt, with a button for each move. The strategy drill and that of the indices both ask so.

import { movesOf } from "../table/moves.js";
import { cardImage } from "../ui/cards.js";
import { h } from "../ui/dom.js";
import { keyedButton } from "../ui/keys.js";
import { actionLabel, capital, totalText } from "../ui/words.js";
import { rankText, upCardText } from "./strategy.js";
import { cardsFor } from "./trainer-cards.js";
import { dealHand } from "./trainer-deal.js";

/** @import { Advice, HandView, StrategyChart } from "openapi" */
/** @import { Drill } from "./drill.js" */
/** @import { Cell, Game } from "./material.js" */
/** @typedef {{ cell: Cell, game: Game, hand: HandView, dealer: (string | null)[], advice: Advice }} Dealt */

const INSURANCE = [{ action: "insurance", label: "Insure", key: "I" }, { action: "no_insurance", label: "No insurance", key: "N" }];

/**
 * @param {string} caption
 * @param {(string | null)[]} cards
 */
const figure = (caption, cards) =>
  h("figure", {}, h("figcaption", {}, caption), h(`div.small-cards${cards.length > 3 ? ".many" : ""}`, {}, cards.map(cardImage)));

/**
 * @param {Cell} cell
 * @param {{ game: Game, deck: string[], chart?: StrategyChart }} from The chart is needed only for a player's own mistake.
 * @param {AbortSignal} signal
 * @returns {Promise<Dealt>}
 */
export async function dealCell(cell, { game, deck, chart }, signal) {
  const rules = { ...game.rules, insurance: cell.kind === "insurance" };
  return { cell, game, ...(await dealHand(cardsFor(cell, chart, deck), { variant: game.variant, rules }, signal)) };
}

/**
 * Returns words such as "16 of 4 cards against a 10".
 * @param {Dealt} dealt
 */
export function situationText({ cell, hand }) {
  const made = { double: " after a double", split: " on a free chip" }[cell.after ?? ""] ?? (cell.size ? ` of ${cell.size} cards` : "");
  const dealer = cell.hole_card ? `${rankText(cell.up_card)}-${rankText(cell.hole_card)}` : upCardText(cell.up_card);
  return `${capital(totalText(hand))}${made} against ${dealer}`;
}

/** @param {Dealt} dealt */
export const questionText = ({ cell }) => (cell.kind === "insurance" ? "do you insure?" : "what is your move?");

/**
 * Shows the hand. Returns a function that closes the question and marks the right move.
 * @param {Drill} drill
 * @param {Dealt} dealt
 * @param {string[]} legal
 * @param {(played: string) => void} onMove
 */
export function showHand(drill, { cell, game, hand, dealer }, legal, onMove) {
  const moves = cell.kind === "insurance"
    ? INSURANCE
    : movesOf(game).map(({ action, label, key }) => ({ action, key, label: cell.after === "double" ? actionLabel(game, action, hand) : label }));
  const buttons = new Map(moves.map(({ action, label, key }) => [action, keyedButton(label, key, () => onMove(action), `.move.${action}`)]));
  for (const [action, button] of buttons) button.disabled = cell.kind !== "insurance" && !legal.includes(action);
  drill.felt.replaceChildren(figure("Dealer", dealer), figure(`You: ${totalText(hand)}`, hand.cards));
  drill.answers.replaceChildren(h("fieldset.panel.moves", { "aria-label": "Your move" }, h("div.row", {}, [...buttons.values()])));

  return (/** @type {string} */ right) => {
    for (const button of buttons.values()) button.disabled = true;
    buttons.get(right).classList.add("advised");
  };
}
