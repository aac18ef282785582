// One of a seat's boxes on the felt: its hands, and under them its side bets and how they did.

import { h, keyedList, setChildren, setText } from "../ui/dom.js";
import { lineText, sideBetTitle } from "../api/variants.js";
import { createWager } from "./wager.js";

function createSpot({ title }) {
  const [wager, why] = [createWager(), h("em")];
  const element = h("li", {}, h("span", {}, title), " ", wager.element, why);

  function update(spot) {
    wager.update(spot);
    element.classList.toggle("won", Boolean(spot.why));
    setText(why, spot.why ? ` ${spot.why}` : "");
  }
  return { element, update };
}

/** A list of wagers beside the hands: side bets, or insurance. */
export function createSpots() {
  const element = h("ul.spots");
  const show = keyedList(element, (spot) => spot.title, createSpot);

  function update(label, spots) {
    element.hidden = !spots.length;
    element.ariaLabel = label;
    show(spots);
  }
  return { element, update };
}

export function createBettingBox() {
  const row = h("div.box-hands");
  const spots = createSpots();
  const element = h("div.betting-box", {}, row, spots.element);

  function update(number, handElements, sideBets) {
    setChildren(row, handElements);
    spots.update(`Side bets of box ${number + 1}`,
      sideBets.map(({ name, bet, line, net }) => ({ title: sideBetTitle(name), bet, net, why: line && lineText(name, line) })));
  }
  return { element, update };
}
