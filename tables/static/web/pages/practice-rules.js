// The rules that a practice game can add to those of its game.

import { h } from "../ui/dom.js";
import { SIDE_BETS } from "../table/side-bets.js";

// By the names in a game's `options`.
const OPTIONS = {
  boxes: ["Up to three boxes each", { boxes: 3 }],
  side_bets: ["Side bets", { side_bets: Object.keys(SIDE_BETS) }],
  insurance: ["Insurance", { insurance: true }],
  for_less: ["Doubling and insuring for less", { for_less: true }],
  early_surrender: ["Early surrender, with no hole card", { early_surrender: "any", hole_card: false }],
  burn: ["A burnt card after each shuffle", { burn: 1 }],
};

export const chosenRules = (values) => Object.assign({}, ...values.getAll("option").map((name) => OPTIONS[name][1]));

export function createRuleOptions() {
  const labels = Object.entries(OPTIONS).map(([name, [words]]) =>
    h("label.option", {}, h("input", { type: "checkbox", name: "option", value: name }), words));
  const element = h("fieldset.options", {}, h("legend", {}, "Also play with"), labels);

  function offerFor(game) {
    for (const label of labels) label.hidden = label.control.disabled = !game.options.includes(label.firstChild.value);
    element.hidden = !game.options.length;
  }
  return { element, offerFor };
}
