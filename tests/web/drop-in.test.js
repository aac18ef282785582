import assert from "node:assert/strict";
import { test } from "node:test";

import { seatsIn } from "../../tables/static/web/table/last-round.js";
import { createPurse } from "../../tables/static/web/table/purse.js";

/** @import { SettledHand, TableView } from "openapi" */

/**
 * @param {Partial<SettledHand>} more
 * @returns {SettledHand}
 */
const wager = (more) => ({ seat: 2, player: "ann", kind: "hand", cards: [], bet: "10.00", outcome: "lose", net: "-10.00", box: 0, free: "0.00", ...more });

/**
 * A drop-in table as someone without a seat sees it.
 * @param {number} version
 * @param {string | null} bankroll
 */
const viewAt = (version, bankroll) =>
  /** @type {TableView} */ ({ version, rules: { drop_in: true, min_bet: "5.00" }, you: { seat: null, actions: ["bet"], max_bet: "500.00", bankroll } });

test("a round's record gives each seat its hands, their totals and its other bets", () => {
  const [seat, ...others] = seatsIn({
    hands: [
      wager({ cards: ["AS", "6H"] }),
      wager({ cards: ["AS", "KH", "TD", "2C"], box: 1 }),
      wager({ kind: "insurance", bet: "5.00", net: "-5.00" }),
      wager({ kind: "side_bet", name: "buster", bet: "1.00", net: "-1.00" }),
    ],
  });
  assert.deepEqual(seat?.hands.map(({ total, soft, status }) => [total, soft, status]), [[17, true, "stood"], [23, false, "bust"]]);
  assert.deepEqual([seat?.bet, seat?.boxes, seat?.insurance_net, seat?.side_bets.length, others], ["26.00", 2, "-5.00", 1, []]);
});

test("the purse fills in the bankroll that a stream leaves out, and counts a payout once", () => {
  const [purse, streamed, payout] = [createPurse(), viewAt(9, null), { id: 9, amount: "20.00" }];
  purse.note(viewAt(3, "4.00"), []);
  assert.deepEqual(purse.apply(streamed).you?.actions, []);
  assert.deepEqual([purse.note(streamed, [payout]), purse.note(streamed, [payout])], [true, false]);
  purse.note(viewAt(3, "4.00"), []); // an answer that was overtaken
  assert.deepEqual(purse.apply(streamed).you, { seat: null, actions: ["bet"], max_bet: "24.00", bankroll: "24.00" });
});
