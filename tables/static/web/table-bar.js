// The table's name and limits, with what is seldom needed: more chips, leaving, a reset.

import { coveredBet } from "./cover.js";
import { h, setText } from "./dom.js";
import { endGame, resetGame } from "./practice.js";
import { setTitle } from "./router.js";
import { addChips, isLeaving, isPresent } from "./seating.js";
import { limitsText, ruleList } from "./words.js";

export function createTableBar(actions) {
  let view = null;
  const button = (label, onclick) => h("button.small", { onclick }, label);
  const [title, rules] = [h("h1"), h("p.muted")];
  const topUp = button("Add chips", () => actions.attempt(() => addChips(view)));
  const leave = button("Leave", actions.leave);
  const reset = button("Reset", () => resetGame(view));
  const end = button("End game", async () => (await endGame(view)) && location.replace("#/practice"));
  const element = h("div.table-bar", {}, title, rules, h("div.row", {}, topUp, leave, reset, end));

  function update(next) {
    view = next;
    const waiting = view.pending_rules ? ["New rules after this round"] : [];
    setTitle(view.you?.actions.length && view.turn ? `Your turn at ${view.name}` : view.name);
    setText(title, view.name);
    setText(rules, [limitsText(view, coveredBet(view)), ...ruleList(view), ...waiting].join(" · "));
    topUp.hidden = view.you?.seat == null || isLeaving(view);
    leave.hidden = !isPresent(view) || view.hot_seat || isLeaving(view);
    reset.hidden = end.hidden = !(isPresent(view) && view.hot_seat);
  }
  return { element, update };
}
