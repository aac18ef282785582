// Asks who plays a hot-seat game, and lists the games that are still open.

import { ensurePlayer } from "./account.js";
import { getAll } from "../api/api.js";
import { field, form, h } from "../ui/dom.js";
import { allGames, gameOf } from "../api/variants.js";
import { chosenRules, createRuleOptions } from "./practice-rules.js";
import { endGame, openGame } from "./practice.js";
import { setTitle, showPage, tableLink } from "../ui/router.js";
import { session } from "../api/session.js";
import { counted, gameName, timeText } from "../ui/words.js";

const MOST_PLAYERS = 7;

function choice(game, onchange) {
  return h("label.choice", {}, h("input", { type: "radio", name: "variant", value: game.name, checked: game.is_default, onchange: () => onchange(game) }),
    h("span", {}, h("strong", {}, game.title), h("span.muted", {}, game.description)));
}

async function start(values) {
  const players = values.getAll("player").map((name, index) => name.trim() || `Player ${index + 1}`);
  const variant = values.get("variant");
  const dealer = gameOf({ variant }).player_deals ? values.get("dealer").trim() || "Dealer" : null;
  const game = { variant, players, dealer, rules: chosenRules(values) };
  if (await ensurePlayer({ suggestion: players[0] })) location.hash = tableLink(await openGame(game));
}

function openGameItem(game) {
  const about = `${gameName(game.variant)}, ${counted(game.round, "round")}, last played ${timeText(game.changed_at)}`;
  const end = h("button.small", { "aria-label": `End ${game.name}`, onclick: async () => (await endGame(game)) && showPage() }, "End");
  return h("li", {}, h("div", {}, h("a", { href: tableLink(game.id) }, game.name), h("div.muted", {}, about)), end);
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
  const dealer = field("Dealer", { name: "dealer", maxlength: 32, autocomplete: "off", placeholder: "Who deals" });
  const options = createRuleOptions();
  function fitTo(game) {
    dealer.hidden = !game.player_deals;
    options.offerFor(game);
  }
  fitTo(allGames().find((game) => game.is_default));

  return h("div.page.narrow", {},
    h("h1", {}, "Practice"),
    h("div.box.stack", {},
      h("p", {}, "The trainer drills basic strategy in each game, and teaches counting."),
      h("p", {}, h("a.button", { href: "#/trainer" }, "Open the trainer"))),
    h("p.muted", { "data-needs": "open_tables" }, "Or take turns at one keyboard, with free chips and no clock."),
    h("div.box", { "data-needs": "open_tables" }, form(start,
      h("fieldset.names", { "aria-label": "Game" }, allGames().map((each) => choice(each, fitTo))),
      options.element,
      h("label.field", {}, h("span", {}, "Number of players"), count),
      names,
      dealer,
      h("div.row", {}, h("button.primary", {}, "Start the game")))),
    open.length > 0 && h("div.box", {}, h("h2", {}, "Your open games"),
      h("ul.games", {}, open.map(openGameItem))));
}
