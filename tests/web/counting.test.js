import assert from "node:assert/strict";
import { test } from "node:test";

import { moveAt, parseCount, signed, trueCount } from "../../tables/static/web/trainer/counting.js";

/**
 * @param {string} move
 * @param {number} threshold
 */
const play = (move, threshold, below = false) => ({ kind: "hard", row: "15", up_card: "T", sentence: "", move, threshold, below });

test("a count is read as people type it", () => {
  const typed = { 3: ["3", "+3", " + 3 ", "3.0", "３"], "-1.5": ["-1.5", "−1,5", "–1½", "-1 1/2"], "-0.5": ["-½", "-.5", "-1/2"] };
  for (const [count, texts] of Object.entries(typed)) {
    for (const text of texts) assert.equal(parseCount(text), Number(count), text);
  }
  for (const text of ["", "-", "3-", "1 2", "1e1", "two", "1.5½", "--1"]) assert.equal(parseCount(text), null, text);
});

test("the true count rounds down, also below zero", () => {
  const counts = [trueCount(5, 104), trueCount(-5, 104), trueCount(-6, 156), trueCount(3.5, 26), trueCount(-0, 52)];
  assert.deepEqual(counts.map(signed), ["+2", "−3", "−2", "+7", "0"]);
});

test("the move is that of the first play that holds, or else the best other one", () => {
  const values = { surrender: -0.5, hit: -0.504, stand: -0.54, double: -1 };
  const { surrender: _, ...withoutSurrender } = values;
  const both = [play("surrender", 0), play("stand", 4)];
  assert.deepEqual([-1, 0, 4].map((count) => moveAt(both, count, values)), ["hit", "surrender", "surrender"]);
  assert.deepEqual([3, 4].map((count) => moveAt(both, count, withoutSurrender)), ["hit", "stand"]);
  assert.deepEqual([-1, 0].map((count) => moveAt([play("hit", 0, true)], count, values)), ["hit", "surrender"]);
  assert.equal(moveAt([play("hit", 0, true), play("stand", 4)], 2, withoutSurrender), "hit");
});
