// A player's costliest mistakes, as a list and marked on the strategy chart.

import { get, tablePath } from "../api/api.js";
import { h } from "../ui/dom.js";
import { CHART_KEY, strategyChart } from "../trainer/strategy-chart.js";
import { cellText, doing, familiarTable, fitsChart, gameText } from "../trainer/strategy.js";
import { capital } from "../ui/words.js";

function mistakeItem(mistake) {
  const { played, best, times, met, cost } = mistake;
  const often = met === 1 ? "the one time that you had it" : `${times} of the ${met} times that you had it`;
  const [forLess, inFull] = played === best ? [" for less", " in full"] : ["", ""];
  return h("li", {}, h("strong", {}, `${cellText(mistake)}: ${doing(played)}${forLess} cost you ${cost}.`),
    h("span.muted", {}, ` ${capital(doing(best))}${inFull} was best. You did this ${often}.`));
}

async function markedChart(mistakes, items, signal) {
  const table = await familiarTable(signal);
  if (!table) return [];
  const { chart } = await get(`${tablePath(table.id)}/odds`, { signal });
  const marked = mistakes.map((each) => (fitsChart(each, chart) ? each : null));
  mistakes.forEach((each, index) => {
    if (marked[index] || each.played === each.best) return;
    items[index].append(h("span.muted", {}, " That was for your exact cards or another game's rules, so the chart below differs."));
  });
  return [
    strategyChart(chart, { mistakes: marked }),
    h("p.muted.note", {}, "Your hand is at the side and the dealer's card on top; a number marks a mistake of the list. ",
      `${CHART_KEY} The chart is for two cards at ${gameText(table)}. With more cards or other rules, the best move can differ. `,
      "Each table has its own charts under Rules."),
  ];
}

export function mistakesBox(mistakes, signal) {
  const [chart, items] = [h("div"), mistakes.map(mistakeItem)];
  // The first look at a game's odds takes a second, which the rest of the page need not wait for.
  markedChart(mistakes, items, signal).then(
    (parts) => chart.append(...parts),
    (error) => chart.append(h("p.error", {}, `The strategy chart is missing. ${error.message}`)));
  return h("section.box", { "aria-label": "Your costliest mistakes" }, h("h2", {}, "Your costliest mistakes"),
    h("div.stack", {},
      h("ol.mistakes", {}, items),
      h("p", {}, h("a.button", { href: `#/trainer?worst=${mistakes.length}` }, "Train these hands")),
      chart));
}
