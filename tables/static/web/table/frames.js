// The server deals and settles in one step. These are the views in between, so that the felt can show a card at a time.

import { cents, money } from "../ui/money.js";

/** @import { HandView, SeatView, TableView } from "openapi" */

/**
 * A card that has yet to be dealt or turned over. The dealer's seat is 0.
 * @typedef {{ seat: number, hand: number, index: number, kind: "deal" | "hit" | "turn" | "draw" }} Step
 */

/**
 * @param {TableView} from
 * @param {TableView} to
 * @param {SeatView} seat
 */
const earlierSeat = (from, to, seat) => (from.round === to.round ? from.seats.find((each) => each.seat === seat.seat) : undefined);

/**
 * The hand as it lay before. A split moves the later hands along, so they are then known by their first card.
 * @param {SeatView | undefined} earlier
 * @param {SeatView} seat
 * @param {HandView} hand
 */
function earlierHand(earlier, seat, hand) {
  if (!earlier?.hands.length || earlier.hands.length === seat.hands.length) return earlier?.hands[seat.hands.indexOf(hand)];
  const same = earlier.hands.find(({ box, cards }) => box === hand.box && cards.every((card, index) => card === hand.cards[index]));
  return same ?? { ...hand, cards: hand.cards.slice(0, 1), net: null };
}

/**
 * Returns what the dealer has to do to get from one view to the other, in the order in which it is done.
 * @param {TableView} from
 * @param {TableView} to
 * @returns {Step[]}
 */
export function stepsBetween(from, to) {
  /** @type {Step[]} */
  const steps = [];
  for (const seat of to.seats) {
    const earlier = earlierSeat(from, to, seat);
    seat.hands.forEach((hand, position) => {
      for (let index = earlierHand(earlier, seat, hand)?.cards.length ?? 0; index < hand.cards.length; index++) {
        steps.push({ seat: seat.seat, hand: position, index, kind: index < 2 ? "deal" : "hit" });
      }
    });
  }
  const lying = from.round === to.round ? from.dealer.cards : [];
  const dealt = "hole_card" in to.rules && to.rules.hole_card ? 2 : 1;
  to.dealer.cards.forEach((card, index) => {
    const isNew = index >= lying.length;
    if (isNew) steps.push({ seat: 0, hand: 0, index, kind: index < dealt ? "deal" : "draw" });
    // A natural ends the round at the deal, and the hole card still comes face down first.
    const liesFaceDown = isNew ? index === 1 && dealt === 2 && to.phase === "betting" : lying[index] === null;
    if (card && liesFaceDown) steps.push({ seat: 0, hand: 0, index, kind: "turn" });
  });
  /** @param {Step} step */
  const order = ({ kind, index }) => ({ deal: index, hit: 2, turn: 3, draw: 4 })[kind];
  return steps.sort((one, other) => order(one) - order(other));
}

/**
 * @param {SeatView | undefined} earlier
 * @param {SeatView} seat
 * @param {Step[]} toCome This seat's.
 * @returns {SeatView}
 */
function unpaidSeat(earlier, seat, toCome) {
  let [staked, returned] = [0, 0];
  /**
   * Returns a wager's result if the felt already shows it. Otherwise the wager goes back on the felt.
   * @param {{ bet: string, net: string | null }} wager
   * @param {string | null | undefined} shownNet
   */
  function netOnShow({ bet, net }, shownNet) {
    if (net === null || shownNet) return net;
    staked += cents(bet);
    returned += cents(bet) + cents(net);
    return null;
  }

  const hands = seat.hands.map((hand, position) => {
    const before = earlierHand(earlier, seat, hand);
    const unpaid = netOnShow(hand, before?.net) ? hand : { ...hand, net: null, outcome: null, bonus: null };
    if (before && before.cards.length >= hand.cards.length) return unpaid;
    const cards = hand.cards.slice(0, toCome.find((step) => step.hand === position)?.index);
    return { ...unpaid, cards, total: 0, status: /** @type {const} */ ("playing") };
  });
  const sideBets = seat.side_bets.map((each, index) => (netOnShow(each, earlier?.side_bets[index]?.net) ? each : { ...each, net: null, line: null }));
  const insuranceNet = netOnShow({ bet: seat.insurance ?? "0", net: seat.insurance_net }, earlier?.insurance_net);
  const [bet, stake] = [money(cents(seat.bet) + staked), money(cents(seat.stake) - returned)];
  return { ...seat, hands, side_bets: sideBets, insurance_net: insuranceNet, bet, stake };
}

/**
 * A play-off's fresh stacks and the end of a race replace the stakes, so the payouts cannot be taken off them again.
 * @param {TableView} from
 * @param {SeatView} unpaid
 * @returns {SeatView}
 */
function withEarlierStack(from, unpaid) {
  const earlier = from.seats.find(({ seat }) => seat === unpaid.seat);
  return earlier ? { ...unpaid, stake: money(Math.max(0, cents(earlier.stake) + cents(earlier.bet) - cents(unpaid.bet))) } : unpaid;
}

/**
 * Returns `to` without the cards of `toCome`, and without any total, result or payout that would give them away.
 * @param {TableView} from
 * @param {TableView} to
 * @param {Step[]} toCome
 * @returns {TableView}
 */
export function frameBefore(from, to, toCome) {
  const dealers = toCome.filter((step) => step.seat === 0);
  const cards = to.dealer.cards
    .slice(0, dealers.find((step) => step.kind !== "turn")?.index)
    .map((card, index) => (dealers.some((step) => step.index === index) ? null : card));
  const isDealerWaiting = from.round === to.round && cards.join() === from.dealer.cards.join();
  const [total, turn] = isDealerWaiting ? [from.dealer.total, from.turn] : [0, null];
  const seats = to.seats.map((seat) => unpaidSeat(earlierSeat(from, to, seat), seat, toCome.filter((step) => step.seat === seat.seat)));
  const phase = to.phase === "betting" ? "playing" : to.phase;
  const frame = { ...to, phase, turn, deadline: null, seats, dealer: { ...from.dealer, cards, total } };
  if (!to.tournament) return frame;
  const hasNewStacks = to.phase === "betting" && (to.tournament.over || to.tournament.playoff_hand > 0);
  // Who is out and who would go on also tell how the hand ended.
  return { ...frame, tournament: from.tournament, seats: hasNewStacks ? seats.map((seat) => withEarlierStack(from, seat)) : seats };
}
