// A listed table in the lobby. Its copies share the one tile, however large the crowd.

import { h, onceAtATime, setText } from "../ui/dom.js";
import { tableLink } from "../ui/router.js";
import { createRulesDialog } from "../table/rules-dialog.js";
import { takeSeat } from "../table/seating.js";
import { originalOf } from "../api/table-lists.js";
import { limitsText, playerDeals, ruleList } from "../ui/words.js";

const MOST_DOTS = 10;

const sum = (tables, count) => tables.reduce((total, table) => total + table[count], 0);

/** Each original with its `family`, which is itself and its copies, and `seatedAt`, the id of the one that the player sits at. */
export function withCopies(listed, mine) {
  return listed.filter((table) => !table.like).map((table) => {
    const family = listed.filter((each) => originalOf(each) === table.id);
    return { ...table, family, seatedAt: family.find(({ id }) => mine.some((own) => own.id === id))?.id };
  });
}

function occupancy({ family, rules, seated }) {
  if (rules.drop_in) return `${seated} of ${rules.seats} in this round`;
  const taken = family.length > 1 ? `${sum(family, "seated")} seated at ${family.length} tables` : `${seated} of ${rules.seats} seated`;
  return taken + (sum(family, "queued") ? `, ${sum(family, "queued")} waiting` : "");
}

function invitation({ family, rules, seatedAt, status }) {
  if (seatedAt) return "Back to your seat";
  if (status !== "open") return "Paused";
  if (rules.drop_in) return "Drop in";
  return family.some((each) => each.seated < each.rules.seats) ? "Sit down" : "Sit at a new table";
}

export function createPublicTile({ id }) {
  let table = null;
  const [name, limits, rules, dots, count] = [h("h3"), h("p.limits"), h("ul.tags"), h("span.dots"), h("span")];
  const alert = h("p.error", { role: "alert" });
  const join = (wishes) => onceAtATime(element, alert, async () => {
    const seatedAt = await takeSeat(table.seatedAt ?? id, wishes);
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
    const shown = table.rules.seats <= MOST_DOTS && table.family.length === 1 ? table.rules.seats : 0;
    dots.replaceChildren(...Array.from({ length: shown }, (_, index) => h(index < table.seated ? "i.taken" : "i")));
    setText(count, occupancy(table));
    setText(sit, invitation(table));
    deal.hidden = !playerDeals(table) || Boolean(table.seatedAt) || table.status !== "open";
    sit.disabled = !table.seatedAt && table.status !== "open";
  }
  return { element, update };
}
