// Taking a seat, and what can be done with it between moves.

import { get, post, tablePath } from "./api.js";
import { ask } from "./dialog.js";
import { field, h } from "./dom.js";
import { money, typedCents } from "./money.js";
import { ensurePlayer } from "./session.js";

export const isPresent = ({ you }) => Boolean(you && (you.seat !== null || you.queue_position));

/** The free seat that faces the dealer best, or null at a full table. */
function bestSeat({ rules, seats }) {
  const fromMiddle = (number) => Math.abs(number - (rules.seats + 1) / 2);
  const free = Array.from({ length: rules.seats }, (_, index) => index + 1)
    .filter((number) => !seats.some((seat) => seat.seat === number));
  return free.sort((one, other) => fromMiddle(one) - fromMiddle(other))[0] ?? null;
}

/** Resolves to false if a visitor would not give a name. */
export async function takeSeat(id, wishes = {}) {
  if (!(await ensurePlayer())) return false;
  const view = await get(tablePath(id));
  if (isPresent(view)) return true;
  const join = (seat) => post(`${tablePath(id)}/join`, { ...wishes, seat });
  try {
    await join(wishes.dealer ? null : bestSeat(view));
  } catch (error) {
    if (error.code !== "seat_taken") throw error;
    await join(null);
  }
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
