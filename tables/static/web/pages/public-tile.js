// A listed table in the lobby. Its copies share the one tile, however large the crowd.

import { h, onceAtATime, setText } from "../ui/dom.js";
import { tableLink } from "../ui/router.js";
import { createRulesDialog } from "../table/rules-dialog.js";
import { isPublic, takeSeat } from "../table/seating.js";
import { originalOf } from "../api/table-lists.js";
import { limitsText, playerDeals, ruleList } from "../ui/words.js";

const MOST_DOTS = 10;

/** Each listed table with `own`: itself or the copy of it at which the player sits or queues, if they do. */
export function withOwnPlace(listed, mine) {
  const places = mine.filter((table) => isPublic(table) && (table.seat !== null || table.queue_position));
  return listed.map((table) => ({ ...table, own: places.find((each) => originalOf(each) === table.id) }));
}

function occupancy({ copies, rules, seated, queued }) {
  if (rules.drop_in) return `${seated} of ${rules.seats} in this round`;
  const plus = copies.more ? "+" : "";
  const taken = copies.tables ? `${seated + copies.seated}${plus} seated at ${copies.tables + 1}${plus} tables` : `${seated} of ${rules.seats} seated`;
  return taken + (queued ? `, ${queued} waiting` : "");
}

function invitation({ copies, own, rules, seated, status }) {
  if (own) return own.queue_position ? "Back to the queue" : "Back to your seat";
  if (status !== "open") return "Paused";
  if (rules.drop_in) return "Drop in";
  return copies.more || seated + copies.seated < (copies.tables + 1) * rules.seats ? "Sit down" : "Sit at a new table";
}

export function createPublicTile({ id }) {
  let table = null;
  const [name, limits, rules, dots, count] = [h("h3"), h("p.limits"), h("ul.tags"), h("span.dots"), h("span")];
  const alert = h("p.error", { role: "alert" });
  const join = (wishes) => onceAtATime(element, alert, async () => {
    const seatedAt = await takeSeat(table.own?.id ?? id, wishes);
    if (seatedAt) location.hash = tableLink(seatedAt);
  });
  const sit = h("button.primary", { onclick: () => join({ overflow: true }) });
  const deal = h("button", { onclick: () => join({ dealer: true }) }, "Deal");
  const rulesDialog = createRulesDialog();
  const element = h("section.tile", {}, h("div.baize", {}, name, limits), rules, h("p.occupancy", {}, dots, count),
    h("div.row", {}, sit, deal, h("a.button", { href: tableLink(id) }, "Watch"), rulesDialog.button), alert);

  function update(next) {
    if (next.status !== table?.status) alert.replaceChildren();
    table = next;
    element.ariaLabel = table.name;
    rulesDialog.update(table);
    setText(name, table.name);
    setText(limits, limitsText(table));
    rules.replaceChildren(...ruleList(table).map((rule) => h("li", {}, rule)));
    const shown = table.rules.seats <= MOST_DOTS && !table.copies.tables ? table.rules.seats : 0;
    dots.replaceChildren(...Array.from({ length: shown }, (_, index) => h(index < table.seated ? "i.taken" : "i")));
    setText(count, occupancy(table));
    setText(sit, invitation(table));
    deal.hidden = !playerDeals(table) || Boolean(table.own) || table.status !== "open";
    sit.disabled = !table.own && table.status !== "open";
  }
  return { element, update };
}
