// Shows the panel that fits the moment: joining, betting, moving, or a way on.

import { createBetPanel } from "./bet-panel.js";
import { h, setText } from "../ui/dom.js";
import { keyedButton } from "../ui/keys.js";
import { createMovePanel } from "./move-panel.js";
import { isFull, isPresent, isPublic } from "./seating.js";
import { createWayOnPanel, isStuck } from "./way-on-panel.js";
import { playerDeals } from "../ui/words.js";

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
  const [joining, betting, moving] = [createJoinPanel(actions), createBetPanel(actions), createMovePanel(actions)];
  const wayOn = createWayOnPanel(actions);
  const panels = [joining, betting, moving, wayOn];
  const element = h("div.controls", { tabindex: -1, role: "group", "aria-label": "Controls" },
    panels.map((panel) => panel.element));

  function panelFor(view) {
    if (isStuck(view)) return wayOn;
    if (view.you?.actions.includes("bet")) return betting;
    if (view.own_currency) return view.you?.actions.length ? moving : null;
    if (!isPresent(view)) return view.status === "open" && !view.hot_seat && !(view.rules.drop_in && view.you) ? joining : null;
    return view.you.seat === null ? null : moving;
  }

  function update(view, busy) {
    const [shown, focused] = [panelFor(view), document.activeElement];
    const hadFocus = element.contains(focused);
    shown?.update(view);
    for (const panel of panels) {
      panel.element.hidden = panel !== shown;
      panel.element.disabled = busy;
    }
    // To the group and not to a button, where a second Enter would make a move that nobody chose.
    if (hadFocus && (!focused.isConnected || focused.matches(":disabled") || focused.closest("[hidden]"))) {
      element.focus({ preventScroll: true });
    }
  }
  return { element, update };
}
