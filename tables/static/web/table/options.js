// Reads `you.options`, where the server says what each move costs and why one is not legal.

import { lookUp } from "../api/reasons.js";
import { moveInfo } from "../api/variants.js";
import { cents, money } from "../ui/money.js";

/** @import { KnownReason, Rules, You } from "openapi" */
/** @typedef {{ variant: string, rules: Partial<Rules>, you: Pick<You, "actions" | "options" | "max_bet"> }} View */

/**
 * The rest of a sentence that starts with a move's label.
 * @type {Partial<Record<KnownReason, (rules: Partial<Rules>) => string>>}
 */
export const OBSTACLES = {
  split_ace: () => "is not allowed on split aces",
  hand_doubled: () => "is not for a doubled hand",
  no_doubling: () => "is not allowed here",
  double_needs_two_cards: () => "is only for two cards",
  no_double_after_split: () => "is not allowed after a split",
  total_cannot_double: (rules) => `is only for hard ${rules.double_on}`,
  not_a_pair: () => "needs a pair",
  not_same_rank: () => "needs two of one rank",
  too_many_hands: () => "would pass the limit of hands",
  no_resplit_aces: () => "is allowed only once for aces",
  no_surrender: (rules) => (rules.rescue ? "is only for a doubled hand" : "is not allowed here"),
  surrender_too_late: () => "is only for your first decision",
  no_surrender_against_ace: () => "is not allowed against an ace",
  needs_second_card: () => "needs a second card first",
  dealer_cannot_buy: () => "is not for the dealer",
  buy_after_fifth_card: () => "ends at five cards",
  fifth_card_cannot_bust: () => "is not for a fifth card that cannot bust",
  bet_too_small_to_buy: () => "needs a larger opening bet",
};

/** @type {Partial<Record<KnownReason, string>>} */
const SHORT_OF = { bankroll_too_small: "your bankroll", stake_too_small: "chips" };

/**
 * Returns a move's option. There is none while it is not the player's turn.
 * @param {View} view
 * @param {string} action
 */
export const optionFor = ({ you }, action) => you.options.find((option) => option.action === action);

/**
 * Says why a move is greyed out, as the rest of a sentence that starts with its label.
 * @param {View} view
 * @param {string} action
 * @param {number} funds The cents that the seat can still spend.
 */
export function whyNot(view, action, funds) {
  const option = optionFor(view, action);
  const purse = lookUp(SHORT_OF, option?.reason);
  if (!option || !purse) return lookUp(OBSTACLES, option?.reason)?.(view.rules) ?? "is not possible now";
  // For a move that needs an amount, `cost` is the most that it may take.
  if (moveInfo(view, action)?.needs === "amount") return "needs more chips";
  return `needs ${money(cents(option.cost) - funds)} more in ${purse}`;
}

/**
 * Tells whether a move is legal, but costs what only the player's app can pay.
 * @param {View & { own_currency?: boolean }} view
 * @param {string} action
 */
export const isPaidInApp = (view, action) =>
  Boolean(view.own_currency) && view.you.actions.includes(action) && cents(optionFor(view, action)?.cost ?? 0) > 0;

/**
 * Tells whether the hand in play has doubled, and may now be given up.
 * @param {View} view
 */
export const offersRescue = ({ you }) => you.actions.includes("surrender") && you.options.some(({ reason }) => reason === "hand_doubled");

/**
 * Returns the legal move that may be made for less than its cost, if there is one.
 * @param {View} view
 */
export const moveForLess = (view) => view.you.actions.find((action) => view.rules.for_less && moveInfo(view, action)?.for_less);

/**
 * Returns the amount to send with a move that the player can make only for less. For any other it is undefined.
 * @param {View} view
 * @param {string} action
 */
export function shortAmount(view, action) {
  const isShort = action === moveForLess(view) && cents(view.you.max_bet) < cents(optionFor(view, action)?.cost);
  return isShort ? view.you.max_bet : undefined;
}

/**
 * Returns what a move's button would take from the player.
 * @param {View} view
 * @param {string} action
 */
export const priceToPay = (view, action) => shortAmount(view, action) ?? optionFor(view, action)?.cost;
