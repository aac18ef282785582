// Hot-seat games at practice tables.

import { call, post, tablePath } from "./api.js";
import { tableLink } from "./router.js";

const LONGEST_NAME = 60;

export async function startGame({ variant, players, rules, name }) {
  name ??= [...`Practice: ${players.join(", ")}`].slice(0, LONGEST_NAME).join("");
  const table = await post("/tables", { name, variant, players, rules, practice: true });
  location.hash = tableLink(table.id);
}

export const closeGame = (id) => call("PATCH", tablePath(id), { status: "closed" });

export async function resetGame({ id, name, variant, rules, seats }) {
  await closeGame(id);
  await startGame({ name, variant, rules, players: seats.map((seat) => seat.player) });
}
