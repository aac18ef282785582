// A table's house edges, and the charts of its best play.

import { get, tablePath } from "../api/api.js";
import { asWatcher } from "../api/invites.js";
import { h } from "../ui/dom.js";
import { sideBetTitle, spelledOut } from "../api/variants.js";
import { payTable } from "./side-bets.js";
import { CHART_KEY, strategyChart } from "../trainer/strategy-chart.js";
import { upCardText } from "../trainer/strategy.js";

const CHART_TITLES = {
  doubled: () => "A doubled hand, where R is a rescue",
  free: () => "A hand with only a free chip",
  hole: (rank) => `The dealer's second card is ${upCardText(rank)}`,
  cards: (size, charts) => `A hand of ${size}${`cards_${Number(size) + 1}` in charts ? "" : " or more"} cards`,
};

const percent = (edge) => `${edge.toFixed(2).replace("-", "−")}%`;

function chartChoices({ chart, charts }) {
  const further = Object.entries(charts).map(([name, each]) => {
    const [kind, detail] = name.split("_");
    return { kind, title: CHART_TITLES[kind]?.(detail, charts) ?? spelledOut(name), chart: each };
  });
  const isRare = ({ kind }) => ["doubled", "free"].includes(kind);
  const common = further.filter((each) => !isRare(each));
  // Charts by size or by hole card cover every hand between them, and the general one would only mislead.
  return [...(common.length ? common : [{ title: "Any other hand", chart }]), ...further.filter(isRare)];
}

function bestPlay(odds) {
  const choices = chartChoices(odds);
  const place = h("div");
  const draw = () => place.replaceChildren(strategyChart(choices[select.selectedIndex].chart, { isWhole: true }));
  const select = h("select", { onchange: draw }, choices.map(({ title }) => h("option", {}, title)));
  draw();
  return h("details", {}, h("summary", {}, "The best play"), h("div.stack", {},
    h("label.field", { hidden: choices.length === 1 }, h("span", {}, "Chart"), select),
    h("p.muted.note", {}, `Your hand is at the side and the dealer's first card on top. ${CHART_KEY} Make the first move of a cell that is allowed.`),
    place));
}

/** It fills itself: the first look at a game's odds takes a second or two. */
export function tableOdds(table, signal) {
  const element = h("div", {}, h("p.muted", {}, "Working out the odds…"));
  function show(odds) {
    const sides = Object.entries(odds.side_bets).map(([name, edge]) => [sideBetTitle(name), percent(edge)]);
    const edges = [["The main bet, with the best play", percent(odds.house_edge)], ...sides];
    element.replaceChildren(payTable("The house keeps this share of each bet, on average.", edges), bestPlay(odds));
  }
  get(asWatcher(table.id, `${tablePath(table.id)}/odds`), { signal }).then(show,
    (error) => element.replaceChildren(h("p.error", {}, `The odds are missing. ${error.message}`)));
  return element;
}
