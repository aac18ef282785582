// Picking the listed table whose game another follows.

import { call, tablePath } from "../api/api.js";
import { ask } from "../ui/dialog.js";
import { h, reporting } from "../ui/dom.js";
import { listedTables } from "../api/table-lists.js";
import { gameName, gameRules, limitsText, playerDeals } from "../ui/words.js";

/**
 * The field `like`. The games come in a moment, so that its dialog opens at once.
 * @param {{ chosen?: string | null, fits?: (table: import("openapi").TableSummary) => boolean }} [options]
 */
export function gameChoice({ chosen = null, fits = () => true } = {}) {
  let games = [];
  const select = h("select", { name: "like", onchange: describe }, h("option", { value: "" }, "The usual game"));
  const about = h("p.muted.about-game");

  function describe() {
    const game = games.find((each) => each.id === select.value);
    about.textContent = game
      ? [gameName(game.variant), limitsText(game), ...gameRules(game)].join(" · ")
      : "The one that this server offers first.";
  }

  reporting(about, async () => {
    games = (await listedTables()).filter((table) => !table.like && fits(table));
    select.append(...games.map(({ id, name }) => h("option", { value: id, selected: id === chosen }, name)));
    describe();
  });
  return h("div.field", { "data-needs": "pick_game" }, h("label.field", {}, h("span", {}, "Game"), select), about);
}

export function changeOwnGame(view, receive) {
  return ask({
    title: "Change the game",
    content: [
      gameChoice({ chosen: view.like, fits: (table) => !playerDeals(table) }),
      view.phase !== "betting" && h("p", {}, "This hand is played out first."),
    ],
    confirm: "Play this game",
    submit: async (values, options) => receive(await call("PATCH", tablePath(view.id), { like: values.get("like") }, options)),
  });
}
