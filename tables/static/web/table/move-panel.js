// The moves of a round, of which only the legal ones are enabled, and the hint.

import { get, tablePath } from "../api/api.js";
import { h, setChildren, setText } from "../ui/dom.js";
import { createForLess } from "./for-less.js";
import { keyedButton, onEnter } from "../ui/keys.js";
import { cents, money, typedCents, unitAt } from "../ui/money.js";
import { moveButtons, movesOf } from "./moves.js";
import { offerLabel } from "./offers.js";
import { isPaidInApp, offersRescue, shortAmount, whyNot } from "./options.js";
import { betsNextRound, fundsOf, ownSeat } from "./seating.js";
import { hasOdds } from "../ui/words.js";

function adviceText(view, { action, ev, take }) {
  const verdict = take === false ? "No insurance" : offerLabel(view, action);
  const returns = Object.entries(ev).sort(([, one], [, other]) => other - one)
    .map(([move, value]) => `${offerLabel(view, move)} ${value > 0 ? "+" : ""}${(100 * value).toFixed(1)}%`);
  return `Hint: ${verdict}. Expected return: ${returns.join(", ")}.`;
}

export function createMovePanel({ act, complain }, showNextBet) {
  let view = null;
  const buttons = new Map();
  const amount = h("input.amount", {
    inputmode: "decimal", autocomplete: "off",
    onkeydown: onEnter(() => amount.nextElementSibling.click()),
  });
  const hint = keyedButton("Hint", "T", showHint, ".quiet");
  const nextBet = h("button.quiet", { type: "button", onclick: showNextBet }, "Next bet");
  const forLess = createForLess(play, complain);
  const row = h("div.row");
  const advice = h("p.advice", { "aria-live": "polite" });
  const reasons = h("p.reasons.muted");
  const element = h("fieldset.panel.moves", { "aria-label": "Your move" }, row, advice, reasons);

  function play(action, details = {}) {
    return act(action, { ...details, seat: view.you.seat, turn: view.turn.id });
  }

  function press({ action, label, needs }) {
    if (needs !== "amount") return play(action, { amount: shortAmount(view, action), ...(needs === "take" && { take: true }) });
    const count = typedCents(amount.value);
    if (!count || count > cents(view.you.max_bet)) return complain(`${label} for an amount from ${money(unitAt(view))} to ${view.you.max_bet}.`);
    return play(action, { amount: money(count) });
  }

  async function showHint() {
    const turn = view.turn.id;
    try {
      const answer = await get(`${tablePath(view.id)}/advice`);
      if (view.turn?.id !== turn) return;
      advice.textContent = adviceText(view, answer);
      buttons.get(answer.take === false ? `no ${answer.action}` : answer.action)?.classList.add("advised");
    } catch (error) {
      if (view.turn?.id === turn) complain(error.message);
    }
  }

  function buttonFor(name, ...design) {
    if (!buttons.has(name)) buttons.set(name, keyedButton(...design));
    return buttons.get(name);
  }

  function moveButton(move) {
    const [{ action, label, key }, { actions }] = [move, view.you];
    const button = buttonFor(action, label, key, () => press(move), `.move.${action}`);
    button.disabled = !actions.includes(action);
    setText(button.firstChild, offerLabel(view, action));
    const funds = fundsOf(view, ownSeat(view) ?? view.dealer);
    button.title = button.disabled && actions.length && !offersRescue(view) ? `${button.firstChild.textContent} ${whyNot(view, action, funds)}.` : "";
    return button;
  }

  const declineButton = ({ action, label }) =>
    buttonFor(`no ${action}`, `No ${label.toLowerCase()}`, "N", () => play(action, { take: false }), ".move");

  /** An offer such as insurance stands alone, unless another move is legal too. */
  function movesOnShow() {
    const offers = moveButtons(view).filter(({ action, needs }) => needs === "take" && view.you.actions.includes(action));
    return offers.length && offers.length === view.you.actions.length ? offers : [...movesOf(view), ...offers];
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
    const shown = movesOnShow();
    const priced = shown.filter(({ needs }) => needs === "amount");
    amount.ariaLabel = `Amount to ${priced.map(({ label }) => label.toLowerCase()).join(" or ")} for`;
    amount.disabled = !priced.some(({ action }) => actions.includes(action));
    hint.disabled = actions.length === 0;
    const isOnShow = ({ action }) => !view.own_currency || (actions.includes(action) && !isPaidInApp(view, action));
    const moves = shown.flatMap((move) => [isOnShow(move) && moveButton(move), move.needs === "take" && declineButton(move)]).filter(Boolean);
    const hasForLess = view.rules.for_less && !view.own_currency;
    forLess.update(view, isNewTurn);
    setChildren(element, [row, hasForLess && forLess.element, advice, reasons].filter(Boolean));
    // Next bet shares the hint's place, or keeps its own, so that the turn puts no move under a finger that was aimed at it.
    const hasHint = hasOdds(view) && view.rules.advice;
    nextBet.disabled = actions.length > 0;
    const last = betsNextRound(view) && !view.solo && !(hasHint && nextBet.disabled) ? nextBet : hasHint && hint;
    setChildren(row, [priced.length > 0 && amount, ...moves, hasForLess && forLess.opener, last].filter(Boolean));
    setText(reasons, moves.map((move) => move.title).filter(Boolean).join(" "));
  }
  return { element, update };
}
