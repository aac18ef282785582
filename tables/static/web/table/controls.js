// Shows the panel that fits the moment: joining, betting, moving, or a way on.

import { createBetPanel } from "./bet-panel.js";
import { h, setText } from "../ui/dom.js";
import { keyedButton } from "../ui/keys.js";
import { cents } from "../ui/money.js";
import { UNASKED_CHANGE_MS } from "./move-lock.js";
import { createMovePanel } from "./move-panel.js";
import { betsNextRound, isFull, isPresent, isPublic, isSidelined, ownSeat } from "./seating.js";
import { createWayOnPanel, isStuck } from "./way-on-panel.js";
import { playerDeals } from "../ui/words.js";

const MIN_SWAP_MS = 200;

function createJoinPanel({ join }) {
  const sit = keyedButton("Sit down", "J", () => join({}), ".primary");
  const elsewhere = keyedButton("Sit at a table like this", "O", () => join({ overflow: true }));
  const deal = keyedButton("Be the dealer", "K", () => join({ dealer: true }));

  function update(view) {
    const seatLabel = isFull(view) ? "Join the queue" : "Sit down";
    setText(sit.firstChild, view.rules.drop_in ? "Give a name to bet" : seatLabel);
    elsewhere.hidden = !(isFull(view) && isPublic(view)) || view.rules.drop_in;
    setText(deal.firstChild, view.dealer.player ? "Queue to deal" : "Be the dealer");
    deal.hidden = !playerDeals(view);
  }
  return { element: h("fieldset.panel", { "aria-label": "Join" }, h("div.row", {}, sit, elsewhere, deal)), update };
}

export function createControls(actions) {
  let latest = null; // the arguments of the last update
  let wantsNextBet = false; // until the player is asked something
  let isSettingBet = false;
  let swapTimer = null;
  let busySince = null;
  const [joining, betting, moving] = [createJoinPanel(actions), createBetPanel(actions), createMovePanel(actions, showNextBet)];
  const wayOn = createWayOnPanel(actions);
  const panels = [joining, betting, moving, wayOn];
  const element = h("div.controls", { tabindex: -1, role: "group", "aria-label": "Controls" },
    panels.map((panel) => panel.element));

  function showNextBet() {
    wantsNextBet = true;
    update(...latest);
  }

  /** Whoever sits out has no moves to wait for, and so keeps the chips. */
  function showsNextBet(view) {
    if (!betsNextRound(view) || view.you.actions.length) return false;
    const seat = ownSeat(view);
    if (view.tournament && view.phase === "betting" && !cents(seat.bet)) return true; // others bet first
    return wantsNextBet || !seat || (view.phase !== "betting" && seat.hands.length === 0);
  }

  /** The turn has put the moves where the chips were, and a press that was aimed at a chip may be on its way. */
  function holdMoves() {
    // Time spent waiting, as for the cards to be dealt, counts: a move must be possible within a second of the turn.
    const waited = busySince === null ? 0 : performance.now() - busySince;
    clearTimeout(swapTimer);
    swapTimer = setTimeout(() => {
      swapTimer = null;
      update(...latest);
    }, Math.max(MIN_SWAP_MS, UNASKED_CHANGE_MS - waited));
  }

  function panelFor(view) {
    if (isStuck(view)) return wayOn;
    if (view.you?.actions.includes("bet") || showsNextBet(view)) return betting;
    if (view.tournament && (!ownSeat(view) || isSidelined(view))) return null;
    if (view.own_currency) return view.you?.actions.length ? moving : null;
    if (!isPresent(view)) return view.status === "open" && !view.hot_seat && !(view.rules.drop_in && view.you) ? joining : null;
    return view.you.seat === null ? null : moving;
  }

  function update(view, busy) {
    const [shown, focused] = [panelFor(view), document.activeElement];
    const hadFocus = element.contains(focused);
    latest = [view, busy];
    if (view.you?.actions.length) {
      if (wantsNextBet && shown === moving) holdMoves();
      wantsNextBet = false;
    }
    busySince = busy ? (busySince ?? performance.now()) : null;
    // Setting a bet sends nothing, so it goes on while the controls are busy. Only the buttons that place it wait.
    isSettingBet = shown === betting && (showsNextBet(view) || (isSettingBet && busy));
    shown?.update(view, busy);
    for (const panel of panels) {
      panel.element.hidden = panel !== shown;
      panel.element.disabled = (busy && !isSettingBet) || (panel === moving && swapTimer !== null);
    }
    // To the group and not to a button, where a second Enter would make a move that nobody chose.
    if (hadFocus && (!focused.isConnected || focused.matches(":disabled") || focused.closest("[hidden]"))) {
      element.focus({ preventScroll: true });
    }
  }
  return { element, update };
}
