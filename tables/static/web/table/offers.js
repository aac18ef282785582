// What the moves on offer cost, and what they are called just now. `you.actions` has decided which they are.

import { gameOf } from "../api/games.js";
import { cents } from "../ui/money.js";
import { ownSeat } from "./seating.js";
import { actionLabel, isRescue } from "../ui/words.js";

const handInPlay = (view) => ownSeat(view)?.hands[view.turn?.hand ?? 0];

/** Whether the hand in play has doubled, and is asked once more. */
export const offersRescue = (view) => view.you.actions.includes("surrender") && isRescue("surrender", handInPlay(view));

/** In cents. A hand that is still to be played holds just that, in the player's chips or the house's, unless it has doubled. */
export function openingBet(view) {
  const { bet, free } = handInPlay(view);
  return (cents(bet) + cents(free)) / (offersRescue(view) ? 2 : 1);
}

const fullPrice = (view, action) =>
  (action === "insurance" ? Math.floor((ownSeat(view).hands.length * openingBet(view)) / 2) : openingBet(view));

/** The move on offer that may be made for less, if there is one. */
export const moveForLess = ({ rules, you }) => you.actions.find((action) => rules.for_less && ["double", "insurance"].includes(action));

/** The amount to send for a move that the player cannot pay in full; otherwise undefined. */
export const shortAmount = (view, action) =>
  (action === moveForLess(view) && cents(view.you.max_bet) < fullPrice(view, action) ? view.you.max_bet : undefined);

export const insurancePrice = (view) => cents(shortAmount(view, "insurance") ?? 0) || fullPrice(view, "insurance");

export function offerLabel(view, action) {
  if (!view.you.actions.includes(action)) return actionLabel(view, action);
  if (gameOf(view).isFree?.(action, handInPlay(view))) return `Free ${action}`;
  const [label, short] = [action === "insurance" ? "Insure" : actionLabel(view, action, handInPlay(view)), shortAmount(view, action)];
  return short ? `${label} for ${short}` : label;
}
