import assert from "node:assert/strict";
import { test } from "node:test";

import { frameBefore, stepsBetween } from "../../tables/static/web/table/frames.js";

/** @import { TableView } from "openapi" */

/** @param {string} text */
const cardsOf = (text) => text.split(" ").filter(Boolean).map((card) => (card === "?" ? null : card));

/**
 * One seat, with 10.00 on each hand. With `net`, the round is over and each hand was paid that.
 * @param {string} dealer
 * @param {string[]} hands
 * @param {{ round?: number, net?: string | null, stake?: string }} [more]
 */
function table(dealer, hands, { round = 1, net = null, stake = "90.00" } = {}) {
  const seat = {
    seat: 1,
    stake,
    bet: net ? "0.00" : "10.00",
    side_bets: [],
    insurance: null,
    insurance_net: null,
    hands: hands.map((cards) => ({ cards: cardsOf(cards), box: 0, bet: "10.00", net })),
  };
  const view = { round, phase: net ? "betting" : "playing", rules: { hole_card: true }, dealer: { cards: cardsOf(dealer) }, seats: [seat] };
  return /** @type {TableView} */ (/** @type {unknown} */ (view));
}

/**
 * Goes a card at a time, each frame from the one before, as the felt does.
 * @param {TableView} from
 * @param {TableView} to
 * @returns {TableView[]}
 */
function frames(from, to) {
  const steps = stepsBetween(from, to);
  if (!steps.length) return [];
  const frame = frameBefore(from, to, steps.slice(1));
  return [frame, ...frames(frame, to)];
}

/** @param {TableView} view */
const picture = ({ dealer, seats }) =>
  [dealer, ...seats.flatMap((seat) => seat.hands)].map(({ cards }) => cards.map((card) => card ?? "?").join(" ")).join("|");

test("a round that ends at the deal is dealt in order, with the hole card face down, and is paid in no frame", () => {
  const shown = frames(table("9C 9D", ["TS TH"], { net: "10.00" }), table("9D 8C", ["AS KH"], { round: 2, net: "15.00", stake: "115.00" }));
  assert.deepEqual(shown.map(picture), ["|AS", "9D|AS", "9D|AS KH", "9D ?|AS KH", "9D 8C|AS KH"]);
  for (const { seats } of shown) {
    assert.deepEqual(seats.map(({ stake, bet, hands }) => [stake, bet, hands[0]?.net]), [["90.00", "10.00", null]]);
  }
});

test("split hands keep their first cards, and get their second before the dealer plays", () => {
  const shown = frames(table("6C ?", ["AS AD"]), table("6C TD 5H", ["AS 9H", "AD 2C"], { net: "-10.00" }));
  assert.deepEqual(shown.map(picture), ["6C ?|AS 9H|AD", "6C ?|AS 9H|AD 2C", "6C TD|AS 9H|AD 2C", "6C TD 5H|AS 9H|AD 2C"]);
});

test("no frame gives away who is out, or shows a play-off's fresh stack", () => {
  /** @param {TableView} view @param {object} tournament */
  const at = (view, tournament) => /** @type {TableView} */ ({ ...view, tournament });
  const from = at(table("6C ?", ["TS 9H"]), { out: [], playoff_hand: 0 });
  const shown = frames(from, at(table("6C TD 2H", ["TS 9H"], { net: "10.00", stake: "1000.00" }), { out: [2], playoff_hand: 1 }));
  assert.deepEqual(shown.map(({ seats, tournament }) => [seats[0]?.stake, tournament?.out]), [["90.00", []], ["90.00", []]]);
});

test("a view without new cards needs no frame", () => {
  assert.deepEqual(stepsBetween(table("6C ?", ["TS TH"]), table("6C ?", ["TS TH"])), []);
});
