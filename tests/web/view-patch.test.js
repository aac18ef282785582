import assert from "node:assert/strict";
import { test } from "node:test";

import { applyPatch } from "../../tables/static/web/api/view-patch.js";

test("a patch sets fields and items, adds new ones, and leaves the rest", () => {
  /** @type {any} */
  const view = { version: 1, name: "Classic", turn: { id: 3 }, seats: [{ seat: 1, bet: "0.00" }] };
  const patch = { "/version": 2, "/turn": null, "/seats/0/bet": "5.00", "/seats/1": { seat: 4 }, "/maintenance": true };
  const seats = [{ seat: 1, bet: "5.00" }, { seat: 4 }];
  assert.deepEqual(applyPatch(view, patch), { version: 2, name: "Classic", turn: null, seats, maintenance: true });
});
