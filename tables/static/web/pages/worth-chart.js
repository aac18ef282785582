// What a player was worth at the end of each day, beside what the odds alone would have left them.

import { lineChart } from "../ui/chart.js";
import { h } from "../ui/dom.js";
import { cents, money } from "../ui/money.js";
import { tableHead } from "../ui/paged-table.js";
import { changeCell } from "./statements.js";
import { DAY_MS, dateText } from "../ui/times.js";

/** Oldest first. `expected` is the worth with each day's net, up to that one, replaced by its expected net. */
function withExpectedWorth(days) {
  let surplus = 0;
  return days.toReversed().map((day) => {
    surplus += cents(day.net) - cents(day.expected_net);
    return { ...day, expected: money(cents(day.worth) - surplus) };
  });
}

function daysInFigures(days) {
  const row = (day) => h("tr", {}, h("td", {}, dateText(day.date)), h("td.amount", {}, day.hands), changeCell(day.net),
    h("td.amount", {}, day.worth), h("td.amount", {}, day.expected));
  return h("details", {}, h("summary", {}, "The days in figures"),
    h("table", {}, tableHead(["Day", "Hands", "Net", "Worth", "Expected"], 4), h("tbody", {}, days.toReversed().map(row))));
}

export function worthChart(newestFirst) {
  const days = withExpectedWorth(newestFirst);
  const [first, last] = [days[0], days.at(-1)];
  // Both lines start before the first day's play, so that a single day makes a line too.
  const start = cents(first.opening_worth);
  const times = days.map((day) => Date.parse(day.date));
  return h("section.box", { "aria-label": "Worth over time" }, h("h2", {}, "Worth over time"),
    lineChart({
      values: [start, ...days.map((day) => cents(day.worth))],
      beside: [start, ...days.map((day) => cents(day.expected))],
      base: start,
      places: [times[0] - DAY_MS, ...times],
      ends: days.length > 1 ? [dateText(first.date), dateText(last.date)] : ["Before play", dateText(last.date)],
      description: `Your worth went from ${money(start)} before play on ${dateText(first.date)} to ${last.worth} on ${dateText(last.date)}. Expected: ${last.expected}.`,
    }),
    h("p.row.legend", {}, h("span", {}, `Worth ${last.worth}`), h("span.beside", {}, `Expected ${last.expected}`)),
    h("p.muted.note", {}, "Worth is your bankroll and your chips on the tables. Both lines include refills and other credits. Expected is where the best play and average luck would have left you, with games that have no odds counted as even."),
    daysInFigures(days));
}
