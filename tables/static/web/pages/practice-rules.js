// The rules that a practice game can add to those of its game.

import { h } from "../ui/dom.js";
import { allSideBets, canSetRules } from "../api/variants.js";

// A function, since the side bets are known only once the catalog has loaded.
const options = () => ({
  boxes: ["Up to three boxes each", { boxes: 3 }],
  side_bets: ["Side bets", { side_bets: allSideBets() }],
  insurance: ["Insurance", { insurance: true }],
  for_less: ["Doubling and insuring for less", { for_less: true }],
  early_surrender: ["Early surrender, with no hole card", { early_surrender: "any", hole_card: false }],
  burn: ["A burnt card after each shuffle", { burn: 1 }],
});

export const chosenRules = (values) => Object.assign({}, ...values.getAll("option").map((name) => options()[name][1]));

export function createRuleOptions() {
  const labels = Object.entries(options()).map(([name, [words]]) =>
    h("label.option", {}, h("input", { type: "checkbox", name: "option", value: name }), words));
  const element = h("fieldset.options", {}, h("legend", {}, "Also play with"), labels);

  function offerFor(game) {
    const isOffered = (name) => canSetRules(game, Object.keys(options()[name][1]));
    for (const label of labels) label.hidden = label.control.disabled = !isOffered(label.firstChild.value);
    element.hidden = labels.every((label) => label.hidden);
  }
  return { element, offerFor };
}
