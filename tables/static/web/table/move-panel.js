// The moves of a round, of which only the legal ones are enabled, and the hint.

import { get, tablePath } from "../api/api.js";
import { h, setChildren, setText } from "../ui/dom.js";
import { createForLess } from "./for-less.js";
import { keyedButton, onEnter } from "../ui/keys.js";
import { cents, money, typedCents } from "../ui/money.js";
import { offerLabel, offersRescue, shortAmount } from "./offers.js";
import { whyNot } from "./refusals.js";
import { movesOf } from "../ui/words.js";

function adviceText(view, { action, ev, take }) {
  const verdict = take === false ? "No insurance" : offerLabel(view, action);
  const returns = Object.entries(ev).sort(([, one], [, other]) => other - one)
    .map(([move, value]) => `${offerLabel(view, move)} ${value > 0 ? "+" : ""}${(100 * value).toFixed(1)}%`);
  return `Hint: ${verdict}. Expected return: ${returns.join(", ")}.`;
}

export function createMovePanel({ act, complain }) {
  let view = null;
  const buttons = new Map();
  const amount = h("input.amount", {
    inputmode: "decimal", autocomplete: "off", "aria-label": "Amount to buy for",
    onkeydown: onEnter(() => buttons.get("buy").click()),
  });
  const hint = keyedButton("Hint", "T", showHint, ".quiet");
  const insurance = [
    keyedButton("Insure", "I", () => play("insurance", { take: true, amount: shortAmount(view, "insurance") }), ".move"),
    keyedButton("No insurance", "N", () => play("insurance", { take: false }), ".move"),
  ];
  const forLess = createForLess(play, complain);
  const row = h("div.row");
  const advice = h("p.advice", { "aria-live": "polite" });
  const reasons = h("p.reasons.muted");
  const element = h("fieldset.panel.moves", { "aria-label": "Your move" }, row, advice, reasons);

  function play(action, details = {}) {
    if (action === "buy") {
      const count = typedCents(amount.value);
      if (!count || count > cents(view.you.max_bet)) return complain(`Buy for an amount from 0.01 to ${view.you.max_bet}.`);
      details = { amount: money(count) };
    }
    return act(action, { ...details, seat: view.you.seat, turn: view.turn.id });
  }

  async function showHint() {
    const turn = view.turn.id;
    try {
      const answer = await get(`${tablePath(view.id)}/advice`);
      if (view.turn?.id !== turn) return;
      advice.textContent = adviceText(view, answer);
      buttons.get(answer.action)?.classList.add("advised");
    } catch (error) {
      if (view.turn?.id === turn) complain(error.message);
    }
  }

  function moveButton({ action, label, key }) {
    if (!buttons.has(action)) buttons.set(action, keyedButton(label, key, () => play(action, { amount: shortAmount(view, action) }), `.move.${action}`));
    const [button, { actions }] = [buttons.get(action), view.you];
    button.disabled = !actions.includes(action);
    setText(button.firstChild, offerLabel(view, action));
    button.title = button.disabled && actions.length && !offersRescue(view) ? `${button.firstChild.textContent} ${whyNot(view, action)}.` : "";
    return action === "buy" ? [amount, button] : [button];
  }

  function update(next) {
    const isNewTurn = next.turn?.id !== view?.turn?.id || next.you.max_bet !== view?.you.max_bet;
    view = next;
    const { actions } = view.you;
    if (isNewTurn) {
      advice.textContent = "";
      for (const button of buttons.values()) button.classList.remove("advised");
      amount.value = view.you.max_bet;
    }
    amount.disabled = !actions.includes("buy");
    hint.disabled = actions.length === 0;
    const moves = actions.includes("insurance") ? insurance : movesOf(view).flatMap(moveButton);
    if (actions.includes("insurance")) setText(insurance[0].firstChild, offerLabel(view, "insurance"));
    forLess.update(view, isNewTurn);
    setChildren(element, [row, view.rules.for_less && forLess.element, advice, reasons].filter(Boolean));
    setChildren(row, [...moves, view.rules.for_less && forLess.opener, view.rules.advice === true && hint].filter(Boolean));
    setText(reasons, moves.map((move) => move.title).filter(Boolean).join(" "));
  }
  return { element, update };
}
