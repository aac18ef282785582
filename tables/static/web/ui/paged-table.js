// A list of the API as a table that can be read on.

import { get, nextPath } from "../api/api.js";
import { h, reporting } from "./dom.js";

/** The last `amounts` columns hold numbers. `row` gives an item's row, or several; `beside` stands next to the button. */
export function pagedTable({ heads, amounts = 2, row, more: label, beside = null }, firstPage) {
  let page = firstPage;
  const alert = h("p.error", { role: "alert" });
  const rows = h("tbody", {}, page.results.flatMap(row));
  async function showMore() {
    more.disabled = true;
    more.after(alert);
    await reporting(alert, async () => {
      page = await get(nextPath(page));
      rows.append(...page.results.flatMap(row));
    });
    Object.assign(more, { disabled: false, hidden: !page.next });
  }
  const more = h("button", { hidden: !page.next, onclick: showMore }, label);
  return [h("table", {}, tableHead(heads, amounts), rows), h("div.row", {}, more, beside)];
}

export function tableHead(heads, amounts) {
  return h("thead", {}, h("tr", {}, heads.map((each, index) => h(index < heads.length - amounts ? "th" : "th.amount", {}, each))));
}
