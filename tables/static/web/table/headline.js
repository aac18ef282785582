// What the table is waiting for, and what the player can do about it.

import { cents, money } from "../ui/money.js";
import { nameAt, nameOf } from "../ui/names.js";
import { openingBet } from "./offers.js";
import { isPaidInApp, offersRescue, priceToPay } from "./options.js";
import { betsFromBankroll, dealerIsShort, fundsOf, isBroke, isFull, isLeaving, ownSeat } from "./seating.js";
import { betweenHands, sittingOutText } from "../tournaments/table-words.js";
import { outcomeText, playerDeals, totalText } from "../ui/words.js";

function whichHand(hands, index) {
  if (hands.length < 2) return "";
  const isUnsplit = hands.at(-1).box === hands.length - 1;
  return ` on ${isUnsplit ? "box" : "hand"} ${index + 1} of ${hands.length}`;
}

function inRound(view) {
  const [{ you, turn }, seat] = [view, ownSeat(view)];
  if (you?.actions.length) {
    const who = view.hot_seat ? `${nameAt(view, you.seat)}, your turn` : "Your turn";
    if (isPaidInApp(view, "insurance")) return `${who}: the dealer shows an ace. Insure in the app, or decline here.`;
    if (you.actions.includes("insurance")) return `${who}: the dealer shows an ace. Insurance for ${priceToPay(view, "insurance")}?`;
    const hand = seat ? seat.hands[turn.hand] : view.dealer;
    if (!hand?.cards.length) return `${who}.`;
    const rescue = offersRescue(view) ? ` Stand on your double, or rescue it and lose only ${money(openingBet(view))}.` : "";
    const inApp = you.actions.some((action) => isPaidInApp(view, action)) ? " Moves that cost more are made in the app." : "";
    return `${who}: ${totalText(hand)}${whichHand(seat?.hands ?? [], turn.hand)}.${rescue}${inApp}`;
  }
  if (isLeaving(view) && view.tournament) return "You have forfeited, and leave when this hand is over.";
  if (isLeaving(view) && view.private) return "You leave when this round is over."; // whoever is kicked plays on
  if (isLeaving(view)) return `You leave when this round is over. Your hand ${seat ? "stands" : "is played out for you"}.`;
  if (!seat && view.rules.drop_in) return `${isFull(view) ? "The table is full" : "A round is running"}. You can bet on the next round.`;
  if (seat && !seat.hands.length && !view.tournament) return "Wait for the next round.";
  return sittingOutText(view) + (turn?.seat == null ? "Waiting for answers on insurance." : `Waiting for ${nameAt(view, turn.seat)}.`);
}

function toBet(view, seat) {
  if (view.rules.drop_in) return `Place your bet. Your bankroll is ${view.you.bankroll}.`;
  const most = cents(view.you.max_bet); // by the dealer's stake, or by the player's own limits
  const isCapped = playerDeals(view) && most > 0 && most < Math.min(cents(view.rules.max_bet), fundsOf(view, seat));
  const cap = isCapped ? ` You can bet up to ${view.you.max_bet}.` : "";
  const broke = view.seats.filter((each) => view.hot_seat && isBroke(view, each)).map((each) => nameOf(view, each));
  const out = broke.length ? ` Out of chips: ${broke.join(", ")}.` : "";
  return `${view.hot_seat ? `${nameOf(view, seat)}, place` : "Place"} your bet.${cap}${out}`;
}

function betweenRounds(view, isParentPaused) {
  const [{ you }, seat] = [view, ownSeat(view)];
  if (view.deleted) return "This table was deleted.";
  if (view.status === "closed" && view.hot_seat) return "This game is over.";
  if (view.pause_message) return `Staff have paused this table: ${view.pause_message}`;
  if (view.status === "paused" && isParentPaused) return `This table is paused, because ${view.like}, whose game it plays, is paused.`;
  if (view.status !== "open") return `This table is ${view.status}.`;
  if (view.maintenance) return "No bets are taken during maintenance. Play goes on here when it is over.";
  if (you?.actions.length) return toBet(view, seat);
  if (playerDeals(view) && !view.dealer.player) return "Waiting for somebody to deal.";
  if (dealerIsShort(view)) return `${nameAt(view, 0)} cannot cover the bets. Add chips.`;
  if (seat && cents(seat.bet)) return "Your bet is down. Waiting for the deal.";
  if (view.rules.drop_in && isFull(view)) return "The table is full. You can bet on the next round.";
  if (view.own_currency) return "Bets are placed in the app.";
  if ((seat || (you && view.rules.drop_in)) && isBroke(view, seat)) {
    return betsFromBankroll(view) ? `Your bankroll is below the minimum bet of ${view.rules.min_bet}.` : "Your stake is below the minimum bet. Add chips.";
  }
  const cap = you?.seat === 0 && !view.hot_seat ? " Nobody can bet more than your stake covers." : "";
  return `Waiting for ${view.seats.length || view.rules.drop_in ? "bets" : "players"}.${cap}`;
}

export function headline(view, isParentPaused) {
  const { you } = view;
  if (you?.queue_position) return `You are number ${you.queue_position} in the queue.`;
  if (view.phase !== "betting") return inRound(view);
  const awaited = betweenHands(view) ?? betweenRounds(view, isParentPaused);
  if (view.void_message) return `Staff voided the last round: “${view.void_message}” ${awaited}`;
  const hasResult = !view.hot_seat && you?.last_result?.round === view.round;
  return (hasResult ? `You ${outcomeText(you.last_result.net)}. ` : "") + awaited;
}
