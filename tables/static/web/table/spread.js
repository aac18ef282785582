// A whole bet, in cents: the `amount` of each box, the number of `boxes`, and the `side` bets that go on each of them.

import { cents, money, unitAt } from "../ui/money.js";
import { fundsOf, ownSeat } from "./seating.js";
import { sideBetsOf } from "./side-bets.js";

const NONE = { amount: 0, boxes: 1, side: {} };

const sideSum = ({ side }) => Object.values(side).reduce((sum, count) => sum + count, 0);
export const totalOf = (spread) => spread.boxes * (spread.amount + sideSum(spread));

// A view does not tell an opening bet from a doubled one, so the tab remembers it, by table and seat.
// At a drop-in table, the seat is another from round to round.
const storageKey = (view, seat) => `spread ${view.id} ${view.rules.drop_in ? "any" : seat}`;
export const lastSpread = (view, seat) => JSON.parse(sessionStorage.getItem(storageKey(view, seat))) ?? NONE;
export const rememberSpread = (view, spread) => sessionStorage.setItem(storageKey(view, view.you.seat), JSON.stringify(spread));

/** Without the boxes and side bets that these rules do not take. */
export function withinRules(rules, { amount, boxes, side }) {
  const kept = sideBetsOf(rules).filter((name) => side[name]).map((name) => [name, Math.min(side[name], cents(rules.max_side_bet))]);
  return { amount, boxes: Math.min(boxes, rules.boxes ?? 1), side: Object.fromEntries(kept) };
}

export const canBet = (view) => view.you.actions.includes("bet");
/** The most for one box. Until bets are taken, `you.max_bet` is not about a bet, so the table's limit stands in. */
export const betLimit = (view) => cents(canBet(view) ? view.you.max_bet : view.rules.max_bet);

/** The largest amount for which the boxes and side bets leave room. */
export function largestAmount(view, spread) {
  const room = Math.floor(fundsOf(view, ownSeat(view)) / spread.boxes) - sideSum(spread);
  return Math.max(cents(view.rules.min_bet), Math.min(betLimit(view), room - (room % unitAt(view))));
}

/** Whether a bet lies between the table's smallest and the player's largest, with chips enough for all of it. */
export function isInReach(view, spread) {
  const { amount } = spread;
  return amount >= cents(view.rules.min_bet) && amount <= cents(view.you.max_bet) && totalOf(spread) <= fundsOf(view, ownSeat(view));
}

/** As the API takes it. */
export function betBody({ amount, boxes, side }) {
  const amounts = Object.entries(side).map(([name, count]) => [name, money(count)]);
  return { amount: money(amount), ...(boxes > 1 && { boxes }), ...(amounts.length > 0 && { side: Object.fromEntries(amounts) }) };
}
