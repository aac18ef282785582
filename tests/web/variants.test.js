import assert from "node:assert/strict";
import { test } from "node:test";

import { bonusText, canSetRules, gameOf, isKnownGame, lineText, sideBetTitle } from "../../tables/static/web/api/variants.js";
import { HOUSE_GAME } from "./support.js";

test("titles come from the catalog", () => {
  assert.equal(gameOf({ variant: "house" }).title, "The House's Game");
  assert.equal(bonusText("777_spades"), "7-7-7 of spades pays 3 to 1");
  assert.equal(lineText("plus_three", "trips"), "Three of a kind");
});

test("what the catalog lacks is spelled out", () => {
  assert.equal(isKnownGame({ variant: "high_card" }), false);
  assert.equal(gameOf({ variant: "high_card" }).title, "High card");
  assert.equal(bonusText("four_aces"), "Four aces bonus");
  assert.equal(sideBetTitle("over_under"), "Over under");
  assert.equal(lineText("over_under", "over"), "Over");
});

test("a table can set only the rules that its game has and has not fixed", () => {
  assert.equal(canSetRules(HOUSE_GAME, ["boxes", "decks"]), true);
  assert.equal(canSetRules(HOUSE_GAME, ["boxes", "for_less"]), false);
  assert.equal(canSetRules(HOUSE_GAME, ["buy_limit"]), false);
});
