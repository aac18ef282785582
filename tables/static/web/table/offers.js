// What the moves on offer are called just now, and the bet that they are about.

import { cents } from "../ui/money.js";
import { offersRescue, optionFor, shortAmount } from "./options.js";
import { ownSeat } from "./seating.js";
import { actionLabel } from "../ui/words.js";

const handInPlay = (view) => ownSeat(view)?.hands[view.turn?.hand ?? 0];

/** In cents. A hand that is still to be played holds just that, in the player's chips or the house's, unless it has doubled. */
export function openingBet(view) {
  const { bet, free } = handInPlay(view);
  return (cents(bet) + cents(free)) / (offersRescue(view) ? 2 : 1);
}

export function offerLabel(view, action) {
  if (!view.you.actions.includes(action)) return actionLabel(view, action);
  if (optionFor(view, action)?.free) return `Free ${actionLabel(view, action).toLowerCase()}`;
  const [label, short] = [action === "insurance" ? "Insure" : actionLabel(view, action, handInPlay(view)), shortAmount(view, action)];
  return short ? `${label} for ${short}` : label;
}
