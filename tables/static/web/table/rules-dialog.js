// All that a table plays by: its game, its rules, its pay tables and its odds. It keeps up with the table while it is open.

import { h, setText } from "../ui/dom.js";
import { gameOf, paysText, sideBetTitle } from "../api/variants.js";
import { ruleSentences } from "./rule-sentences.js";
import { payTable, sideBetTable, sideBetsOf } from "./side-bets.js";
import { strategyCard } from "./strategy-card.js";
import { tableOdds } from "./table-odds.js";
import { hasOdds } from "../ui/words.js";

const section = (title, ...content) => h("section", {}, h("h3", {}, title), ...content);
const list = (sentences) => h("ul", {}, sentences.map((sentence) => h("li", {}, sentence)));

/** A game's notes say how it differs from blackjack. One that has neither notes nor blackjack's rules lists its moves. */
function howToPlay({ notes, moves }, rules) {
  if (!notes.length && !rules.blackjack_pays) return moves.map(({ title, description }) => `${title}: ${description}.`);
  return ["Come closer to 21 than the dealer, without going over. Pictures count 10, and an ace 1 or 11.", ...notes];
}

function sections(table, signal) {
  const [game, { rules }] = [gameOf(table), table];
  const sideBets = sideBetsOf(rules);
  const card = hasOdds(table) ? strategyCard(table, signal) : null;
  return [
    section(game.title, list(howToPlay(game, rules))),
    section("At this table", list(ruleSentences(table))),
    game.bonuses.length > 0 && section("Bonuses",
      payTable("Each of these pays this in place of 1 to 1.", game.bonuses.map(({ title, pays }) => [title, paysText(pays)]))),
    sideBets.length > 0 && section("Side bets",
      h("p", {}, `Each takes up to ${rules.max_side_bet}, and no more than your main bet. It pays its best line only.`),
      sideBets.flatMap((name) => [h("h4", {}, sideBetTitle(name)), sideBetTable(rules, name)])),
    card && section("Odds", tableOdds(table, signal), card.print),
    card?.element,
  ].filter(Boolean);
}

/** `update` takes a view, or a table as the lobby lists it. */
export function createRulesDialog() {
  let table = null;
  let drawn = null;
  const call = h("p.called", { "aria-live": "assertive" });
  const body = h("div.stack", { tabindex: 0, role: "group", "aria-label": "The rules" });
  const dialog = h("dialog.rules", { "aria-label": "Rules", onclose: forget },
    h("header", {}, h("h2", {}, "Rules"), call, h("button.small", { autofocus: true, onclick: () => dialog.close() }, "Close")), body);

  function forget() {
    drawn?.stop.abort();
    drawn = null;
    dialog.remove();
  }

  function draw() {
    setText(call, table.turn && table.deadline && !table.solo && table.you?.actions.length ? "It is your turn." : "");
    const game = JSON.stringify([table.variant, table.rules]);
    if (game === drawn?.game) return;
    drawn?.stop.abort();
    drawn = { game, stop: new AbortController() };
    body.replaceChildren(...sections(table, drawn.stop.signal));
  }

  function update(next) {
    table = next;
    if (dialog.open) draw();
  }

  function open() {
    draw();
    document.body.append(dialog);
    dialog.showModal();
  }
  return { button: h("button", { type: "button", "aria-haspopup": "dialog", onclick: open }, "Rules"), update };
}
