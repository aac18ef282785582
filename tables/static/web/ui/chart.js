// Lines of amounts in cents, against a dotted line to compare them with.

import { h, svg } from "./dom.js";
import { money } from "./money.js";

/**
 * `values` is the main line and `beside` a second one, each of two points or more. `places` says how far along each
 * point lies, in any unit, and `ends` names the first and the last.
 */
export function lineChart({ values, beside = [], base = 0, places = [...values.keys()], ends = [], label = money, description }) {
  const [low, high] = [Math.min(base, ...values, ...beside), Math.max(base, ...values, ...beside)];
  const x = (index) => (100 * (places[index] - places[0])) / (places.at(-1) - places[0]);
  const y = (value) => (high === low ? 50 : (100 * (high - value)) / (high - low));
  const points = (line) => line.map((value, index) => `${x(index)},${y(value)}`).join(" ");
  return h("div.chart", { role: "img", "aria-label": description },
    h(high === low ? "div.scale.flat" : "div.scale", {}, [...new Set([high, low])].map((value) => h("span", {}, label(value)))),
    svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
      svg("polygon", { points: `0,${y(base)} ${points(values)} 100,${y(base)}` }),
      svg("line", { x1: 0, x2: 100, y1: y(base), y2: y(base) }),
      svg("polyline", { points: points(values) }),
      beside.length > 0 && svg("polyline", { class: "beside", points: points(beside) })),
    h("div.ends", {}, ends.map((end) => h("span", {}, end))));
}
