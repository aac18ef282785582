// Doubling or insuring for an amount of the player's choice, where the table allows it.

import { moveInfo } from "../api/variants.js";
import { h, setText } from "../ui/dom.js";
import { keyedButton, onEnter } from "../ui/keys.js";
import { cents, money, typedAs, typedCents, unitAt } from "../ui/money.js";
import { moveForLess } from "./options.js";
import { actionLabel } from "../ui/words.js";

/** `opener` belongs among the moves, and shows `element`. */
export function createForLess(play, complain) {
  let view = null;
  const amount = h("input.amount", {
    inputmode: "decimal", autocomplete: "off", "aria-label": "The smaller amount", onkeydown: onEnter(() => confirm.click()),
  });
  const confirm = h("button.move.double", { type: "button", onclick: send }, h("span"));
  const opener = keyedButton("For less", "L", () => show(element.hidden), ".quiet");
  const element = h("div.row.for-less", { hidden: true }, amount, confirm);

  function show(isShown) {
    element.hidden = !isShown;
    opener.ariaExpanded = String(isShown);
    if (!isShown) return;
    amount.value = typedAs(view, Math.ceil(cents(view.you.max_bet) / unitAt(view) / 2) * unitAt(view));
    amount.focus();
    amount.select();
  }

  function send() {
    const [action, count] = [moveForLess(view), typedCents(amount.value)];
    if (!count || count > cents(view.you.max_bet)) return complain(`Give an amount from ${money(unitAt(view))} to ${view.you.max_bet}.`);
    return play(action, { amount: money(count), ...(moveInfo(view, action).needs === "take" && { take: true }) });
  }

  function update(next, isNewTurn) {
    view = next;
    const action = moveForLess(view);
    if (isNewTurn || !action) show(false);
    opener.disabled = !action;
    if (action) setText(confirm.firstChild, `${action === "insurance" ? "Insure" : actionLabel(view, action)} for this`);
  }
  return { opener, element, update };
}
