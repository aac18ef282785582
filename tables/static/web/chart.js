// A line of amounts in cents, against the line of zero.

import { h, svg } from "./dom.js";
import { money, signed } from "./money.js";

export function lineChart(values, description) {
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const y = (value) => (high === low ? 50 : (100 * (high - value)) / (high - low));
  const points = values.map((value, index) => `${(100 * index) / (values.length - 1)},${y(value)}`).join(" ");
  return h("div.chart", { role: "img", "aria-label": description },
    h("div.scale", {}, [high, low].map((value) => h("span", {}, signed(money(value))))),
    svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
      svg("polygon", { points: `0,${y(0)} ${points} 100,${y(0)}` }),
      svg("line", { x1: 0, x2: 100, y1: y(0), y2: y(0) }),
      svg("polyline", { points })));
}
