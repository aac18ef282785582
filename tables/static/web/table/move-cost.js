// The switch at a table that tells what each move cost. It only watches: no move waits for it, and it fails in silence.

import { get, tablePath } from "../api/api.js";
import { h, setText } from "../ui/dom.js";
import { cents } from "../ui/money.js";
import { questionOf } from "./move-lock.js";
import { openingBet } from "./offers.js";
import { betsFromBankroll, ownSeat } from "./seating.js";
import { moveOf, priceOf, priceText } from "../trainer/strategy.js";
import { hasOdds } from "../ui/words.js";

const SWITCH = "show move costs";
const isOn = () => localStorage.getItem(SWITCH) !== null;
const hasPrices = (view) => hasOdds(view) && !view.tournament;
const isDeciding = (view) => Boolean(questionOf(view)) && view.phase !== "betting";

function reviewText({ decisions, mistakes_cost: total }) {
  if (total === null || !decisions.length) return "";
  const mistakes = decisions.filter(({ played, best, cost }) => played !== best || cents(cost) > 0);
  if (!mistakes.length) return "Every move of that round was the best.";
  return mistakes.map((each) => priceText({ ...each, cost: cents(each.cost) }, each)).join(" ");
}

export function createMoveCost(signal) {
  let view = null;
  let turn = null; // the decision that is awaited: its question and, once known, its advice and the move sent
  let unpricedRound = null;
  const toggle = h("button.switch", { role: "switch", onclick: flip }, "Show what moves cost");
  const words = h("span", { "aria-live": "polite" });
  const element = h("p.move-cost", {}, toggle, words);

  function flip() {
    if (isOn()) localStorage.removeItem(SWITCH);
    else localStorage.setItem(SWITCH, "on");
    see(view);
  }

  async function askAdvice(about) {
    const advice = await get(`${tablePath(view.id)}/advice`, { signal });
    if (!about.played) about.advice = advice; // after the move, it may be about the next turn
  }

  async function tellReview(round) {
    const review = await get(`${tablePath(view.id)}/rounds/${round}/review`, { signal });
    if (isOn() && view.round <= round + 1 && !turn?.played) setText(words, reviewText(review));
  }

  function tellMove({ played, advice, bet, hand, round, seat }) {
    const ranOut = view.seats.some((each) => each.seat === seat && each.last_action === "timeout");
    if (played && advice && !ranOut) setText(words, priceText(priceOf(played, advice, bet), hand));
    else unpricedRound = round;
  }

  function see(next) {
    view = next;
    element.hidden = !hasPrices(view) || !view.you || (view.you.seat === null && !betsFromBankroll(view));
    toggle.ariaChecked = String(isOn());
    if (!isOn() || !hasPrices(view)) {
      turn = unpricedRound = null;
      return setText(words, "");
    }
    if (turn && turn.question !== questionOf(view)) {
      tellMove(turn);
      turn = null;
    }
    if (!turn && isDeciding(view)) {
      const hand = ownSeat(view).hands[view.turn?.hand ?? 0];
      turn = { question: questionOf(view), round: view.round, seat: view.you.seat, bet: openingBet(view), hand };
      if (view.rules.advice) askAdvice(turn).catch(() => {}); // the review then stands in
    }
    if (unpricedRound !== null && (view.phase === "betting" || view.round > unpricedRound)) {
      tellReview(unpricedRound).catch(() => {});
      unpricedRound = null;
    }
  }

  function sending(action, body) {
    setText(words, "");
    if (!turn) return;
    turn.played = moveOf(action, body);
    if (body.amount && body.amount !== view.you.max_bet) turn.advice = null; // it values the most that can be paid
  }

  /** Whatever ends the turn now may not be the move that was sent. */
  function failed() {
    if (turn) turn.played = null;
  }

  addEventListener("storage", () => see(view), { signal });
  return { element, see, sending, failed };
}
