// What lies on a hand, a side bet or insurance, and what it has won or lost.

import { chipStack } from "../ui/chips.js";
import { h, setText } from "../ui/dom.js";
import { cents, signed, tone } from "../ui/money.js";

export function createWager() {
  const [chips, staked, paid] = [h("span.stack-of-chips"), h("span.staked"), h("strong.paid")];
  const element = h("span.wager", {}, chips, staked, " ", paid);

  /** @param {{ bet: string, net: string | null }} wager */
  function update({ bet, net }) {
    if (element.dataset.bet !== bet) chips.replaceChildren(...chipStack(cents(bet)));
    Object.assign(element.dataset, { bet, net: net ?? "" }); // effects.js moves chips when these change
    setText(staked, bet);
    setText(paid, net === null ? "" : signed(net));
    paid.className = `paid ${tone(net ?? "0")}`;
  }
  return { element, update };
}
