// The table's name and limits, with what is seldom needed: more chips, leaving, a reset.

import { h, setText } from "./dom.js";
import { closeGame, resetGame } from "./practice.js";
import { setTitle } from "./router.js";
import { addChips, isPresent } from "./seating.js";
import { ruleList } from "./words.js";

export function createTableBar({ act, attempt }) {
  let view = null;
  const button = (label, onclick) => h("button.small", { onclick }, label);
  const [title, rules] = [h("h1"), h("p.muted")];
  const topUp = button("Add chips", () => attempt(() => addChips(view)));
  const leave = button("Leave", () => act("leave", {}));
  const reset = button("Reset", () => attempt(() => resetGame(view)));
  const end = button("End game", () => attempt(async () => {
    await closeGame(view.id);
    location.hash = "#/practice";
  }));
  const element = h("div.table-bar", {}, title, rules, h("div.row", {}, topUp, leave, reset, end));

  function update(next) {
    view = next;
    const isLeaving = view.seats.some((seat) => seat.seat === view.you?.seat && seat.leaving);
    const waiting = view.pending_rules ? ["New rules after this round"] : [];
    setTitle(view.you?.actions.length && view.turn ? `Your turn at ${view.name}` : view.name);
    setText(title, view.name);
    setText(rules, [`Bets ${view.rules.min_bet} to ${view.rules.max_bet}`, ...ruleList(view), ...waiting].join(" · "));
    topUp.hidden = view.you?.seat == null || isLeaving;
    leave.hidden = !isPresent(view) || view.hot_seat || isLeaving;
    reset.hidden = end.hidden = !(isPresent(view) && view.hot_seat);
  }
  return { element, update };
}
