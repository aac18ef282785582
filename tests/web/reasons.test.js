import assert from "node:assert/strict";
import { test } from "node:test";

import { Problem } from "../../tables/static/web/api/problems.js";
import { BY_REASON, failureText } from "../../tables/static/web/api/reasons.js";
import { REASONS } from "./support.js";

const INSTANT = "2030-05-15T12:00:00Z"; // a value that suits every param, since only `until` is parsed

test("every reason and param that the wording uses is in the schema", () => {
  for (const [reason, wording] of Object.entries(BY_REASON)) {
    const known = REASONS[reason]?.params;
    assert.ok(known, `${reason} is no reason`);
    wording(new Proxy({}, {
      get(_, name) {
        assert.ok(known.includes(String(name)), `${reason} has no param ${String(name)}`);
        return INSTANT;
      },
    }));
  }
});

test("no reason of the schema is shown in the server's words", () => {
  for (const [reason, { code, params: names }] of Object.entries(REASONS)) {
    const params = Object.fromEntries(names.map((name) => [name, name === "message" ? "PROSE" : INSTANT]));
    assert.doesNotMatch(failureText({ reason, code, params, detail: "PROSE" }), /PROSE|undefined/, reason);
  }
});

test("an unknown reason is worded by its code, and only an unknown code by its detail", () => {
  assert.equal(failureText({ reason: "new", code: "seat_taken", detail: "Prose." }), "That seat is taken.");
  assert.equal(failureText({ reason: "new", code: "new", detail: "Prose." }), "Prose.");
  assert.equal(failureText({}), "That did not work. Try again.");
});

test("limits and side bets go by the names on the page, and times by the player's clock", () => {
  const params = { limit: "loss_per_week", max: "20.00", left: "5.00", until: INSTANT };
  const text = failureText({ reason: "loss_limit_until", params });
  assert.match(text, /^Your weekly loss limit is 20.00 in 7 days, which leaves 5.00 to bet/);
  assert.ok(!text.includes(INSTANT));
  assert.equal(
    failureText({ reason: "side_bet_above_main", params: { side_bet: "plus_three", max: "5.00" } }),
    "21+3 may not be more than your main bet of 5.00.",
  );
});

test("a problem links to the page that gets the player past it", () => {
  const ways = ["bankroll_too_small", "own_max_bet", "stake_too_small"].map((reason) => new Problem({ reason }).way?.[1]);
  assert.deepEqual(ways, ["#/bankroll", "#/limits", undefined]);
});

test("rules that conflict are named, for a table and for a tournament", () => {
  /** @param {string} field */
  const text = (field) => failureText({ reason: "rules_conflict", params: { field } });
  for (const prefix of ["rules.", ""]) {
    assert.equal(text(`${prefix}min_bet`), "The smallest bet cannot be above the largest.");
    assert.equal(text(`${prefix}seats`), "The shoe has too few cards for so many seats.");
  }
  assert.equal(text("rules.surrender"), "These rules do not go together.");
});
