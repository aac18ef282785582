// Taking a seat, and what can be done with it between moves.

import { get, post, tablePath } from "./api.js";
import { ask } from "./dialog.js";
import { field, h } from "./dom.js";
import { money, typedCents } from "./money.js";
import { ensurePlayer } from "./session.js";

export const isPresent = ({ you }) => Boolean(you && (you.seat !== null || you.queue_position));

/** Resolves to false if a visitor would not give a name. */
export async function takeSeat(id, wishes = {}) {
  if (!(await ensurePlayer())) return false;
  if (!isPresent(await get(tablePath(id)))) await post(`${tablePath(id)}/join`, wishes);
  return true;
}

export async function addChips(view) {
  const source = view.practice ? "Practice chips are free." : `Your bankroll is ${(await get("/me")).bankroll}.`;
  await ask({
    title: "Add chips",
    content: [field("Amount", { name: "amount", required: true, inputmode: "decimal" }), h("p.muted", {}, source)],
    confirm: "Add",
    async submit(values) {
      const count = typedCents(values.get("amount"));
      if (!count) throw new Error("Give an amount such as 50 or 12.50.");
      await post(`${tablePath(view.id)}/top-up`, { amount: money(count), seat: view.you.seat });
    },
  });
}
