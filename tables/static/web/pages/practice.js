// Hot-seat games at practice tables.

import { call, post, tablePath } from "../api/api.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { tableLink } from "../ui/router.js";

const LONGEST_NAME = 60;

/** Resolves to the new game's id. */
export async function openGame({ variant, players, dealer, rules, name }, options) {
  name ??= [...`Practice: ${players.join(", ")}`].slice(0, LONGEST_NAME).join("");
  return (await post("/tables", { name, variant, players, dealer, rules, practice: true }, { ...options, creates: true })).id;
}

const closeGame = (id, options) => call("PATCH", tablePath(id), { status: "closed" }, options);

export function endGame({ id, name }) {
  return ask({
    title: "End this game?",
    content: h("p", {}, `${name} will be over, and its stakes gone.`),
    confirm: "End the game",
    submit: (values, options) => closeGame(id, options),
  });
}

export function resetGame({ id, name, variant, rules, seats, dealer }) {
  const game = { name, variant, rules, players: seats.map((seat) => seat.player), dealer: dealer.player };
  return ask({
    title: "Reset this game?",
    content: h("p", {}, "The same players start afresh, and the stakes so far are gone."),
    confirm: "Start afresh",
    async submit(values, options) {
      // The new one first, so that a failure half way leaves a game to play.
      const fresh = await openGame(game, options);
      closeGame(id).catch(() => notify("The old game is still open. You can end it under Practice."));
      location.replace(tableLink(fresh));
    },
  });
}
