// A drop-in table frees its seats as a round ends, so its view has no hands to show. They come from the round's record.

import { cents, money } from "../ui/money.js";

/** @import { HandView, RoundView, SeatView, SettledHand, TableView } from "openapi" */

/** @param {string[]} cards */
function count(cards) {
  const ranks = cards.map((card) => card.charAt(0));
  const hard = ranks.reduce((sum, rank) => sum + (rank === "A" ? 1 : Number(rank) || 10), 0);
  const soft = ranks.includes("A") && hard <= 11;
  return { total: soft ? hard + 10 : hard, soft };
}

/**
 * @param {SettledHand} hand
 * @returns {HandView}
 */
function handView({ cards, bet, outcome, net, box, free, bonus }) {
  const { total, soft } = count(cards);
  return { cards, total, soft, bet, outcome, net, box, free, bonus: bonus ?? null, status: total > 21 ? "bust" : "stood" };
}

/**
 * Returns the seats as they were when a round was settled.
 * @param {Pick<RoundView, "hands">} record
 * @returns {SeatView[]}
 */
export function seatsIn({ hands: wagers }) {
  return [...new Map(wagers.map((wager) => [wager.seat, wager])).values()].map(({ seat, player, display_name: name }) => {
    const own = wagers.filter((wager) => wager.seat === seat);
    const hands = own.filter(({ kind }) => kind === "hand").map(handView);
    const insurance = own.find(({ kind }) => kind === "insurance");
    return {
      seat,
      player,
      display_name: name ?? player,
      hands,
      bet: money(own.reduce((sum, { bet }) => sum + cents(bet), 0)),
      boxes: new Set(hands.map(({ box }) => box)).size,
      insurance: insurance?.bet ?? null,
      insurance_net: insurance?.net ?? null,
      side_bets: own.flatMap(({ name: title, box, bet, line, net }) => (title ? [{ name: title, box, bet, line: line ?? null, net }] : [])),
      stake: "0.00",
      last_action: null,
      leaving: false,
      bot: false,
    };
  });
}

/**
 * Returns a function that gives the view for the felt to draw, or null while the felt should stay as it is.
 * @param {(round: number) => Promise<RoundView>} readRound
 * @param {() => void} onRead
 */
export function createLastRound(readRound, onRead) {
  /** @type {{ round: number, seats: SeatView[] | null }} */
  let last = { round: 0, seats: [] };

  /** @param {number} round */
  async function read(round) {
    last = { round, seats: null };
    const asked = last;
    asked.seats = await readRound(round).then(seatsIn, () => []); // the messages still tell how it ended
    onRead();
  }

  /**
   * @param {TableView} view
   * @param {string | null} username
   * @param {boolean} hasJustEnded The round then stays on show even if others have bet on the next.
   * @returns {TableView | null}
   */
  return (view, username, hasJustEnded) => {
    if (!view.rules.drop_in || view.phase !== "betting" || view.round === 0) return view;
    const hasBet = typeof view.you?.seat === "number";
    if (hasBet || (view.seats.length > 0 && !hasJustEnded)) return { ...view, dealer: { ...view.dealer, cards: [], total: 0 } };
    if (last.round !== view.round) read(view.round);
    const { seats } = last;
    const seat = seats?.find(({ player }) => player === username)?.seat ?? null;
    return seats && { ...view, seats, you: view.you && { ...view.you, seat } };
  };
}
