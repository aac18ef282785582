// The moves of a round, of which only the legal ones are enabled, and the hint.

import { get, tablePath } from "./api.js";
import { h, setChildren, setText } from "./dom.js";
import { keyedButton, onEnter } from "./keys.js";
import { cents, money, typedCents } from "./money.js";
import { whyNot } from "./refusals.js";
import { actionLabel, movesOf } from "./words.js";

function adviceText(view, { action, ev, take }) {
  const verdict = take === false ? "No insurance" : actionLabel(view, action);
  const returns = Object.entries(ev).sort(([, one], [, other]) => other - one)
    .map(([move, value]) => `${actionLabel(view, move)} ${value > 0 ? "+" : ""}${(100 * value).toFixed(1)}%`);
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
    keyedButton("Insure", "I", () => play("insurance", { take: true }), ".move"),
    keyedButton("No insurance", "N", () => play("insurance", { take: false }), ".move"),
  ];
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
    if (!buttons.has(action)) buttons.set(action, keyedButton(label, key, () => play(action), `.move.${action}`));
    const [button, { actions }] = [buttons.get(action), view.you];
    button.disabled = !actions.includes(action);
    button.title = button.disabled && actions.length ? `${label} ${whyNot(view, action)}.` : "";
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
    setChildren(row, view.rules.advice === true ? [...moves, hint] : moves);
    setText(reasons, moves.map((move) => move.title).filter(Boolean).join(" "));
  }
  return { element, update };
}
