// The number of boxes and the side-bet spots, where a table has them. A spot opens to its pay table.

import { ask } from "../ui/dialog.js";
import { field, h, keyedList, setText } from "../ui/dom.js";
import { cents, money, typedCents } from "../ui/money.js";
import { sideBetTitle } from "../api/variants.js";
import { sideBetTable, sideBetsOf } from "./side-bets.js";
import { withinRules } from "./spread.js";
import { boxesText } from "../ui/words.js";

function askSideBet(rules, name, present, choose) {
  const most = cents(rules.max_side_bet);
  const amount = field(rules.boxes > 1 ? "Amount on each box" : "Amount", {
    name: "amount", value: money(present ?? Math.min(cents(rules.min_bet), most)), inputmode: "decimal", autocomplete: "off",
    onfocus: (event) => event.target.select(),
  });
  function takeOff({ target }) {
    target.form.elements.amount.value = "";
    target.form.requestSubmit();
  }
  return ask({
    title: sideBetTitle(name),
    content: [
      h("div", { tabindex: -1, autofocus: true }, sideBetTable(rules, name)), // not the field, whose keyboard would cover this
      amount,
      h("p.muted.note", {}, `It takes up to ${rules.max_side_bet}, and no more than your main bet. It is placed when you press Bet.`),
      Boolean(present) && h("button", { type: "button", onclick: takeOff }, "Take it off"),
    ],
    confirm: "Add to my bet",
    submit(values) {
      const count = typedCents(values.get("amount").trim() || "0");
      if (count === null || count > most) throw new Error(`Give an amount up to ${rules.max_side_bet}.`);
      choose(count);
    },
  });
}

export function createSpreadPicker(onChange) {
  let rules = null;
  let chosen = { boxes: 1, side: {} };
  const boxes = h("select", { "aria-label": "Boxes to bet on", onchange: () => change({ boxes: Number(boxes.value) }) });
  const spots = h("div.spot-buttons");
  const showSpots = keyedList(spots, (name) => name, createSpot);
  const element = h("div.spread-picker", {}, boxes, spots);

  function createSpot(name) {
    const amount = h("strong");
    const choose = (count) => change({ side: { ...chosen.side, [name]: count } });
    const button = h("button.spot", { type: "button", "aria-haspopup": "dialog", onclick: () => askSideBet(rules, name, chosen.side[name], choose) },
      h("span", {}, sideBetTitle(name)), amount);
    function update() {
      setText(amount, chosen.side[name] ? money(chosen.side[name]) : "Side bet");
      button.classList.toggle("chosen", name in chosen.side);
    }
    return { element: button, update };
  }

  function show(nextRules, spread = chosen) {
    rules = nextRules;
    chosen = withinRules(rules, spread);
    const most = rules.boxes ?? 1;
    if (boxes.length !== most) boxes.replaceChildren(...Array.from({ length: most }, (_, index) => h("option", { value: index + 1 }, boxesText(index + 1))));
    boxes.value = chosen.boxes;
    boxes.hidden = most === 1;
    showSpots(sideBetsOf(rules));
    element.hidden = boxes.hidden && !spots.children.length;
  }

  function change(part) {
    show(rules, { ...chosen, ...part });
    onChange();
  }
  return { element, show, change, chosen: () => chosen };
}
