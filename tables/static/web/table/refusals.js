// Why a move is greyed out. `you.actions` has decided that it is; this only finds the words.

import { gameOf } from "../api/games.js";
import { cents, money } from "../ui/money.js";
import { fundsOf, ownSeat } from "./seating.js";

const value = (card) => ("TJQK".includes(card[0]) ? "T" : card[0]);

const handsInBox = (seat, { box }) => seat.hands.filter((each) => each.box === box).length;

function shortOf(view, seat, hand) {
  const missing = cents(hand.bet) + cents(hand.free) - fundsOf(view, seat);
  return missing > 0 && `needs ${money(missing)} more in ${view.solo ? "your bankroll" : "chips"}`;
}

const REASONS = {
  hit: () => "is not allowed on split aces",
  stand: () => "needs a second card first",
  surrender: ({ rules, dealer }) => (rules.early_surrender === "ten" && dealer.cards[0][0] === "A" && "is not allowed against an ace")
    || (rules.rescue && rules.surrender === "none" ? "is only for a doubled hand" : "is only for your first decision"),
  double: ({ rules, ...view }, seat, hand) => (rules.double_on === "none" && "is not allowed here")
    || (hand.cards.length > 2 && !gameOf(view).doublesLongHands && "is only for two cards")
    || (handsInBox(seat, hand) > 1 && !rules.double_after_split && "is not allowed after a split")
    || (handsInBox(seat, hand) > 1 && hand.cards[0][0] === "A" && !rules.hit_split_aces && "is not allowed on split aces")
    || (rules.double_on !== "any" && !isWithin(hand.total, rules.double_on) && `is only for hard ${rules.double_on}`)
    || shortOf(view, seat, hand),
  split: ({ rules, ...view }, seat, { cards, ...hand }) => ((cards.length > 2 || value(cards[0]) !== value(cards[1])) && "needs a pair")
    || (rules.split_by === "rank" && cards[0][0] !== cards[1][0] && "needs two of one rank")
    || (handsInBox(seat, hand) >= rules.max_hands && "would pass the limit of hands")
    || (handsInBox(seat, hand) > 1 && cards[0][0] === "A" && !rules.resplit_aces && "is allowed only once for aces")
    || shortOf(view, seat, hand),
  buy: (view, seat, hand) => (!seat && "is not for the dealer")
    || (!cents(seat.stake) && "needs more chips")
    || (hand.cards.length > 4 && "ends at five cards")
    || (hand.cards.length === 4 && "is not for a fifth card that cannot bust"),
};

function isWithin(total, range) {
  const [low, high] = range.split("-").map(Number);
  return low <= total && total <= high;
}

/** The rest of a sentence that starts with the move's label. */
export function whyNot(view, action) {
  const seat = ownSeat(view);
  return REASONS[action]?.(view, seat, seat ? seat.hands[view.turn.hand] : view.dealer) || "is not possible now";
}
