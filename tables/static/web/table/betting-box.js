// One of a seat's boxes on the felt: its hands, and under them its side bets and how they did.

import { h, setChildren } from "../ui/dom.js";
import { signed, tone } from "../ui/money.js";
import { lineText, sideBetTitle } from "../api/variants.js";

function spotItem({ name, bet, line, net }) {
  return h(line ? "li.won" : "li", {}, h("span", {}, sideBetTitle(name)), " ",
    net === null ? h("strong", {}, bet) : h(`strong.${tone(net)}`, {}, signed(net)),
    line && h("em", {}, ` ${lineText(name, line)}`));
}

export function createBettingBox() {
  const row = h("div.box-hands");
  const spots = h("ul.spots");
  const element = h("div.betting-box", {}, row, spots);
  let drawn = "";

  function update(number, handElements, sideBets) {
    setChildren(row, handElements);
    spots.hidden = !sideBets.length;
    spots.ariaLabel = `Side bets of box ${number + 1}`;
    if (drawn !== JSON.stringify(sideBets)) spots.replaceChildren(...sideBets.map(spotItem));
    drawn = JSON.stringify(sideBets);
  }
  return { element, update };
}
