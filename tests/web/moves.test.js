import assert from "node:assert/strict";
import { test } from "node:test";

import { moveButtons, movesOf } from "../../tables/static/web/table/moves.js";
import "./support.js";

/** @param {string} variant */
const keysOf = (variant) => moveButtons({ variant }).map(({ label, key }) => `${label} ${key}`);

test("a move's key is the first free letter of its title", () => {
  assert.deepEqual(keysOf("house"), ["Insurance I", "Hit H", "Stand S", "Double D", "Split P", "Surrender R"]);
  assert.deepEqual(keysOf("odd"), ["Turn R", "Run "]);
});

test("a move that needs an amount comes first", () => {
  assert.deepEqual(keysOf("buying"), ["Buy B", "Draw D", "Sit S"]);
});

test("surrender is on show where the table has it, and whenever it is legal", () => {
  /** @type {Parameters<typeof movesOf>[0]} */
  const table = { variant: "house", rules: { surrender: "none", early_surrender: "none" } };
  /** @param {Partial<typeof table>} changes */
  const actions = (changes) => movesOf({ ...table, ...changes }).map(({ action }) => action);
  assert.deepEqual(actions({}), ["hit", "stand", "double", "split"]);
  assert.ok(actions({ rules: { ...table.rules, surrender: "late" } }).includes("surrender"));
  assert.ok(actions({ rules: { ...table.rules, rescue: true } }).includes("surrender"));
  assert.ok(actions({ you: { actions: ["surrender"] } }).includes("surrender"));
});
