// A break from all play for the bankroll.

import { call } from "../api/api.js";
import { ask } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { DAY_MS, momentText } from "../ui/times.js";

const LENGTHS = { 1: "24 hours", 7: "A week", 30: "30 days", 182: "Six months", 365: "A year", 1826: "Five years" };

function confirmBreak(until) {
  return ask({
    title: "Take a break?",
    content: [
      h("p", {}, `You will not be able to sit down or bet from your bankroll until ${momentText(until)}.`),
      h("p", {}, h("strong", {}, "A break cannot be shortened or called off, by you or by anyone else.")),
    ],
    confirm: "Start my break",
    submit: (values, options) => call("PUT", "/me/limits", { break_until: new Date(until).toISOString() }, options),
  });
}

export function breakBox({ break_until: until }, refresh) {
  // Any further time is added to a running break, since an earlier end would be refused.
  const end = () => (until ? Date.parse(until) : Date.now()) + length.value * DAY_MS;
  const length = h("select", {}, Object.entries(LENGTHS).map(([days, label]) => h("option", { value: days }, label)));
  return h("section.box", { "aria-label": "A break" }, h("h2", {}, "A break"),
    h("div.stack", {},
      until && h("p.pending", {}, h("strong", {}, `You are on a break until ${momentText(until)}.`), " It cannot be shortened."),
      h("p.muted", {}, "During a break you cannot sit down or bet from your bankroll. You can finish a hand, watch, and practise with free chips."),
      h("div.row.to-foot", {},
        h("label.field", {}, h("span", {}, until ? "Longer by" : "How long"), length),
        h("button", { onclick: () => confirmBreak(end()).then(refresh) }, until ? "Make it longer" : "Take a break"))));
}
