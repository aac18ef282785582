// The trainer: one decision at a time, and then the best move and what any other costs.

import { ensurePlayer } from "../pages/account.js";
import { get, tablePath } from "../api/api.js";
import { cardImage } from "../ui/cards.js";
import { h, onceAtATime, setText } from "../ui/dom.js";
import { keyedButton, listenForKeys } from "../ui/keys.js";
import { messagePage } from "../ui/message-page.js";
import { money } from "../ui/money.js";
import { setTitle, showPage } from "../ui/router.js";
import { session } from "../api/session.js";
import { cellKey, familiarTable, fitsChart, gameText, priceOf, priceText, upCardText } from "./strategy.js";
import { cardsFor } from "./trainer-cards.js";
import { chooseCell } from "./trainer-choice.js";
import { BET_CENTS, dealHand } from "./trainer-deal.js";
import { readProgress, recordAnswer } from "./trainer-progress.js";
import { movesOf } from "../table/moves.js";
import { capital, totalText } from "../ui/words.js";

const TITLE = "Trainer";
const MISTAKES_TRAINED = 30;
const INSURANCE = [{ action: "insurance", label: "Insure", key: "I" }, { action: "no_insurance", label: "No insurance", key: "N" }];
const REASONS = {
  missed: "You missed this one here before.",
  mistake: "You have got this one wrong at the tables.",
  matters: "This one is worth knowing.",
};

const figure = (caption, cards) => h("figure", {}, h("figcaption", {}, caption), h("div.small-cards", {}, cards.map(cardImage)));

/** `firstCells` are dealt in their order, whatever was asked before, and the usual choice follows. */
async function createDrill(table, material, firstCells, signal) {
  const felt = h("div.drill");
  const feedback = h("p.feedback", { role: "status" });
  const moves = h("div.row");
  const score = h("span.muted");
  const alert = h("p.error", { role: "alert" });
  const next = keyedButton("Next hand", "N", () => onceAtATime(element, alert, deal), ".primary");
  const element = h("div.stack", { tabindex: -1 },
    felt, feedback, h("fieldset.panel.moves", { "aria-label": "Your move" }, moves), h("div.row.score", {}, score, next), alert);

  function showScore() {
    const { asked, right } = readProgress();
    setText(score, asked ? `${right} of ${asked} right` : "");
  }

  async function deal() {
    const { cell, reason } = firstCells.length ? { cell: firstCells[0], reason: "mistake" } : chooseCell(material, readProgress());
    const isInsurance = cell.kind === "insurance";
    const dealt = cardsFor(cell, material.chart);
    const { hand, advice } = await dealHand(dealt, { ...table.rules, insurance: isInsurance }, signal);
    firstCells.shift();
    const buttons = new Map((isInsurance ? INSURANCE : movesOf(table)).map(({ action, label, key }) =>
      [action, keyedButton(label, key, () => answer(action), `.move.${action}`)]));

    function answer(played) {
      const price = priceOf(played, advice, BET_CENTS);
      const isRight = price.best === played;
      recordAnswer(cell, isRight);
      showScore();
      feedback.replaceChildren(h(isRight ? "strong.gain" : "strong.loss", {}, isRight ? "Right." : "Wrong."), ` ${priceText(price)}`);
      for (const button of buttons.values()) button.disabled = true;
      buttons.get(price.best).classList.add("advised");
      next.disabled = false;
      next.focus();
    }

    for (const [action, button] of buttons) button.disabled = !isInsurance && !(action in advice.ev);
    felt.replaceChildren(figure("Dealer", [dealt.upCard, ...(table.rules.hole_card ? [null] : [])]), figure(`You: ${totalText(hand)}`, hand.cards));
    const question = `${capital(totalText(hand))} against ${upCardText(cell.up_card)}: ${isInsurance ? "do you insure?" : "what is your move?"}`;
    feedback.replaceChildren(h("strong", {}, question), " ", h("span.muted", {}, REASONS[reason]));
    moves.replaceChildren(...buttons.values());
    next.disabled = true;
    element.focus({ preventScroll: true }); // not a button, where a second Enter would make a move that nobody chose
  }

  showScore();
  await deal();
  listenForKeys(element, signal);
  return element;
}

export async function trainerPage(signal, query) {
  setTitle(TITLE);
  if (!session.username) {
    return h("div.page.narrow", {}, h("h1", {}, TITLE),
      h("p.muted", {}, "The trainer deals you a hand, and tells you whether your move was the best. It is free, and takes only a name."),
      h("button.primary", { onclick: async () => (await ensurePlayer()) && showPage() }, "Start training"));
  }
  const [table, mistakes] = await Promise.all([familiarTable(signal), get(`/me/mistakes?limit=${MISTAKES_TRAINED}`, { signal })]);
  if (!table) return messagePage(TITLE, "No table here plays plain blackjack, which is the only game that the trainer knows.");
  const { chart } = await get(`${tablePath(table.id)}/odds`, { signal });
  const fits = (mistake) => fitsChart(mistake, chart);
  const worst = mistakes.results.slice(0, Number(query.get("worst"))).filter(fits);
  const firstCells = [...new Map(worst.map((cell) => [cellKey(cell), cell])).values()];
  const drill = await createDrill(table, { chart, mistakes: mistakes.results.filter(fits) }, firstCells, signal);
  if (!signal.aborted) history.replaceState(null, "", "#/trainer"); // so that a reload goes on, and does not start again
  return h("div.page.narrow.trainer", {}, h("h1", {}, TITLE), drill,
    h("p.muted.note", {}, `The trainer deals plain blackjack, and the best move in another game can differ. The rules are those of ${gameText(table)}. Costs are for a bet of ${money(BET_CENTS)}. Nothing here touches your bankroll or your statistics.`));
}
