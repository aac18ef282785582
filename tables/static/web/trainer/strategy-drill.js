// Basic strategy in any game that has odds: one decision at a time, and then the best move and what any other costs.

import { get, post, tablePath } from "../api/api.js";
import { session } from "../api/session.js";
import { originalOf } from "../api/table-lists.js";
import { h } from "../ui/dom.js";
import { money } from "../ui/money.js";
import { chartDeals } from "./chart-deals.js";
import { createDrill, withSettings } from "./drill.js";
import { USUAL_GAME, gameSetting } from "./game-setting.js";
import { dealCell, questionText, showHand, situationText } from "./hand-question.js";
import { dealingOf } from "./material.js";
import { saveSetting } from "./settings.js";
import { cellKey, fitsChart, gameText, priceOf, priceText } from "./strategy.js";
import { chooseCell } from "./trainer-choice.js";
import { BET_CENTS } from "./trainer-deal.js";
import { readProgress } from "./trainer-progress.js";

/** @import { Mistake, Odds } from "openapi" */
/** @import { Cell, Game, Material } from "./material.js" */

const MISTAKES_TRAINED = 30;
/** @type {Record<string, string>} */
const REASONS = {
  missed: "You missed this one here before.",
  mistake: "You have got this one wrong at the tables.",
  matters: "This one is worth knowing.",
};

/**
 * @param {Game} game
 * @param {AbortSignal} signal
 * @returns {Promise<Odds>}
 */
const oddsOf = ({ id, variant }, signal) => (id ? get(`${tablePath(id)}/odds`, { signal }) : post("/odds", { variant }, { signal }));

/**
 * @param {Game} game
 * @param {Material} material
 * @param {{ all: Mistake[], worst: Mistake[] }} own The `worst` are dealt first and in their order, whatever was asked before.
 * @param {AbortSignal} signal
 */
async function createStrategy(game, material, own, signal) {
  const odds = await oddsOf(game, signal);
  const { deck, shows_hole_card: showsHoleCard } = dealingOf(material, game.variant);
  // A mistake does not record the dealer's second card.
  const fits = (/** @type {Mistake} */ mistake) => !showsHoleCard && fitsChart(mistake, odds.chart);
  const candidates = { deals: chartDeals(odds, game.rules), mistakes: own.all.filter(fits) };
  /** @type {Cell[]} */
  const firstCells = [...new Map(own.worst.filter(fits).map((cell) => [cellKey(cell), cell])).values()];
  const name = `strategy ${session.username} ${game.variant} ${originalOf(game)}`;
  const drill = createDrill({ name, nextLabel: "Next hand", pose }, signal);

  async function pose() {
    const { cell, reason } = firstCells.length ? { cell: firstCells[0], reason: "mistake" } : chooseCell(candidates, readProgress(name));
    const dealt = await dealCell(cell, { game, deck, chart: odds.chart }, signal);
    firstCells.shift();
    const close = showHand(drill, dealt, Object.keys(dealt.advice.ev), (played) => {
      const price = priceOf(played, dealt.advice, BET_CENTS);
      close(price.best);
      drill.judge(played, price.best, priceText(price, dealt.hand), { key: cellKey(cell), cell });
    });
    drill.say(h("strong", {}, `${situationText(dealt)}: ${questionText(dealt)}`), " ", h("span.muted", {}, REASONS[reason]));
  }

  await drill.poseNext();
  return [drill.element, h("p.muted.note", {},
    `The rules are those of ${gameText(game)}. Costs are for a bet of ${money(BET_CENTS)}. Nothing here touches your bankroll or your statistics.`)];
}

/**
 * @param {Material} material
 * @param {AbortSignal} signal
 * @param {URLSearchParams} query Its `worst` is how many of the player's mistakes come first.
 */
export async function strategyDrill(material, signal, query) {
  if (query.has("worst")) saveSetting("game", USUAL_GAME); // the link stands beside that game's chart
  const [game, { results: all }] = await Promise.all([gameSetting(signal), get(`/me/mistakes?limit=${MISTAKES_TRAINED}`, { signal })]);
  const own = { all, worst: all.slice(0, Number(query.get("worst"))) };
  const parts = await withSettings([game.element], (drillSignal) => createStrategy(game.value(), material, own, drillSignal), signal);
  own.worst = [];
  if (!signal.aborted) history.replaceState(null, "", "#/trainer"); // so that a reload goes on, and does not start again
  return parts;
}
