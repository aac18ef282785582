// Asks who plays a hot-seat game, and lists the games that are still open.

import { getAll } from "./api.js";
import { field, form, h } from "./dom.js";
import { startGame } from "./practice.js";
import { setTitle, tableLink } from "./router.js";
import { ensurePlayer, session } from "./session.js";
import { capital } from "./words.js";

const MOST_PLAYERS = 7;

function choice(variant, about, checked) {
  return h("label.choice", {}, h("input", { type: "radio", name: "variant", value: variant, checked }),
    h("span", {}, h("strong", {}, capital(variant)), h("span.muted", {}, about)));
}

async function start(values) {
  const players = values.getAll("player").map((name, index) => name.trim() || `Player ${index + 1}`);
  if (await ensurePlayer(players[0])) await startGame({ variant: values.get("variant"), players });
}

export async function practicePage() {
  setTitle("Practice");
  const games = session.username ? await getAll("/tables?practice=true") : [];
  const open = games.filter((game) => game.status !== "closed");
  const nameFields = Array.from({ length: MOST_PLAYERS }, (_, index) =>
    field(`Player ${index + 1}`, { name: "player", maxlength: 32, autocomplete: "off", placeholder: "A name" }));
  const names = h("div.names", {}, nameFields.slice(0, 2));
  const count = h("select", { onchange: () => names.replaceChildren(...nameFields.slice(0, Number(count.value))) },
    nameFields.map((_, index) => h("option", { selected: index === 1 }, index + 1)));

  return h("div.page.narrow", {},
    h("h1", {}, "Practice"),
    h("p.muted", {}, "Take turns at one keyboard, with free chips and no clock."),
    h("div.box", {}, form(start,
      h("fieldset.names", { "aria-label": "Game" },
        choice("blackjack", "Against the house.", true),
        choice("pontoon", "Buy, draw or sit. You play the dealer too.", false)),
      h("label.field", {}, h("span", {}, "Number of players"), count),
      names,
      h("div.row", {}, h("button.primary", {}, "Start the game")))),
    open.length > 0 && h("div.box", {}, h("h2", {}, "Your open games"),
      h("ul.games", {}, open.map((game) =>
        h("li", {}, h("a", { href: tableLink(game.id) }, game.name), h("span.muted", {}, ` ${capital(game.variant)}`))))));
}
