// How large a bet a Pontoon dealer's stake covers. The server decides; this only tells the dealer and the watchers.

import { cents, money } from "../ui/money.js";

/** A five-card trick with every card bought pays double on the bet and four buys. */
const exposure = (rules, bet) => 2 * (bet + 4 * Math.floor(bet * rules.buy_limit + 1e-9));

/** The largest first bet of a round, where that is below the table's limit; otherwise null. */
export function coveredBet({ rules, dealer, hot_seat: isHotSeat }) {
  if (!dealer.stake || isHotSeat || rules.buy_limit === undefined) return null;
  const room = cents(dealer.stake) - (rules.seats - 1) * exposure(rules, cents(rules.min_bet));
  let bet = Math.floor(room / (2 + 8 * rules.buy_limit));
  while (exposure(rules, bet + 1) <= room) bet++; // buys are rounded down
  return bet < cents(rules.max_bet) ? money(Math.max(0, bet)) : null;
}
