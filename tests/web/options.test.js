import assert from "node:assert/strict";
import { test } from "node:test";

import { OBSTACLES, offersRescue, priceToPay, shortAmount, whyNot } from "../../tables/static/web/table/options.js";
import { REASONS } from "./support.js";

/** @import { View } from "../../tables/static/web/table/options.js" */

/**
 * Returns a view in which every move costs 10.00, and the player has 4.00.
 * @param {Record<string, string | null>} reasons By move. Null makes it legal.
 * @param {Partial<View>} [more]
 * @returns {View}
 */
function turn(reasons, more) {
  const options = Object.entries(reasons).map(([action, reason]) => ({ action, reason, legal: !reason, cost: "10.00", free: false }));
  const actions = options.filter(({ legal }) => legal).map(({ action }) => action);
  return { variant: "house", rules: {}, you: { actions, options, max_bet: "4.00" }, ...more };
}

test("every obstacle is a reason of the schema", () => {
  assert.deepEqual(Object.keys(OBSTACLES).filter((reason) => REASONS[reason]?.code !== "illegal_move"), []);
});

test("a grey move is explained by its option's reason", () => {
  const view = turn({ double: "total_cannot_double", split: "move_not_allowed" }, { rules: { double_on: "9-11" } });
  assert.equal(whyNot(view, "double", 400), "is only for hard 9-11");
  assert.equal(whyNot(view, "split", 400), "is not possible now");
});

test("a move that the player cannot pay for says what is missing", () => {
  assert.equal(whyNot(turn({ split: "stake_too_small" }), "split", 400), "needs 6.00 more in chips");
  assert.equal(whyNot(turn({ split: "bankroll_too_small" }), "split", 400), "needs 6.00 more in your bankroll");
  assert.equal(whyNot(turn({ buy: "stake_too_small" }, { variant: "buying" }), "buy", 0), "needs more chips");
});

test("a move goes for less only where both the table and the move allow it", () => {
  const view = turn({ split: null, double: null }, { rules: { for_less: true } });
  assert.equal(priceToPay(view, "double"), "4.00");
  assert.equal(priceToPay(view, "split"), "10.00");
  assert.equal(shortAmount({ ...view, rules: {} }, "double"), undefined);
  assert.equal(shortAmount({ ...view, you: { ...view.you, max_bet: "10.00" } }, "double"), undefined);
});

test("surrender is a rescue once the hand has doubled", () => {
  assert.equal(offersRescue(turn({ hit: "hand_doubled", surrender: null })), true);
  assert.equal(offersRescue(turn({ hit: null, surrender: null })), false);
});
