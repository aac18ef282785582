// Net winnings, hand by hand.

import { lineChart } from "../ui/chart.js";
import { h } from "../ui/dom.js";
import { cents, money, signed } from "../ui/money.js";
import { counted } from "../ui/words.js";

export function netChart(lines, net) {
  // Backwards from today's net, since older hands may lie beyond this page.
  const values = [cents(net)];
  for (const line of lines) {
    // Insurance or a side bet is no hand: it goes into the step beside it.
    if (["insurance", "side_bet"].includes(line.kind) && values.length > 1) values[0] -= cents(line.net);
    else values.unshift(values[0] - cents(line.net));
  }
  const [hands, deals, tournaments] = ["hand", "dealing", "tournament"].map((kind) => lines.filter((line) => line.kind === kind).length);
  const spans = [
    (hands || !(deals || tournaments)) && counted(hands, "hand"),
    deals && `${counted(deals, "round")} as the dealer`,
    tournaments && counted(tournaments, "tournament"),
  ];
  const title = `Net winnings over your last ${spans.filter(Boolean).join(" and ")}`;
  const description = `${title}: from ${money(values[0])} to ${net}`;
  return h("div.box", {}, h("h2", {}, title), lineChart({ values, description, label: (value) => signed(money(value)) }));
}
