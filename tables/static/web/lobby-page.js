// The tables, kept fresh.

import { get, getAll, sleep } from "./api.js";
import { cardImage } from "./cards.js";
import { h, reporting, setChildren, setText } from "./dom.js";
import { setTitle, tableLink } from "./router.js";
import { takeSeat } from "./seating.js";
import { session } from "./session.js";
import { limitsText, playerDeals, ruleList } from "./words.js";

const REFRESH_MS = 4000;
const MOST_DOTS = 10;

function createTile(id) {
  const [name, limits, rules, dots, count] = [h("h2"), h("p.limits"), h("ul.tags"), h("span.dots"), h("span")];
  const alert = h("p.error", { role: "alert" });
  const join = (wishes) => element.ariaBusy || reporting(alert, async () => {
    element.ariaBusy = "true";
    const isSeated = await takeSeat(id, wishes).finally(() => (element.ariaBusy = null));
    if (isSeated) location.hash = tableLink(id);
  });
  const sit = h("button.primary", { onclick: () => join({}) });
  const deal = h("button", { onclick: () => join({ dealer: true }) }, "Deal");
  const element = h("section.tile", {}, h("div.baize", {}, name, limits), rules, h("p.occupancy", {}, dots, count),
    h("div.row", {}, sit, deal, h("a.button", { href: tableLink(id) }, "Watch")), alert);

  let status = null;

  function update(table, isMine) {
    const { seats } = table.rules;
    if (table.status !== status) alert.replaceChildren();
    status = table.status;
    element.ariaLabel = table.name;
    setText(name, table.name);
    setText(limits, limitsText(table));
    rules.replaceChildren(...ruleList(table).map((rule) => h("li", {}, rule)));
    const shown = seats <= MOST_DOTS ? seats : 0;
    dots.replaceChildren(...Array.from({ length: shown }, (_, index) => h(index < table.seated ? "i.taken" : "i")));
    setText(count, `${table.seated} of ${seats} seated${table.queued ? `, ${table.queued} waiting` : ""}`);
    const invitation = table.seated < seats ? "Sit down" : "Join the queue";
    setText(sit, isMine ? "Back to your seat" : table.status === "open" ? invitation : "Paused");
    deal.hidden = !playerDeals(table) || isMine || table.status !== "open";
    sit.disabled = !isMine && table.status !== "open";
  }
  return { element, update };
}

export async function lobbyPage(signal) {
  const list = h("div.tiles");
  const tiles = new Map();
  const none = h("p.muted", {}, "No table is open just now.");

  async function refresh() {
    const [tables, me] = await Promise.all([getAll("/tables?limit=200"), session.username && get("/me")]);
    const open = tables.filter((table) => table.status !== "closed")
      .sort((one, other) => one.name.localeCompare(other.name));
    for (const table of open) {
      if (!tiles.has(table.id)) tiles.set(table.id, createTile(table.id));
      tiles.get(table.id).update(table, me?.tables.includes(table.id));
    }
    setChildren(list, open.length ? open.map((table) => tiles.get(table.id).element) : [none]);
  }

  async function keepFresh() {
    for (await sleep(REFRESH_MS); !signal.aborted; await sleep(REFRESH_MS)) {
      if (!document.hidden) await refresh().catch(() => {}); // the last list stays until the server is back
    }
  }

  setTitle("Tables");
  await refresh();
  keepFresh();
  return h("div.page", {},
    h("div.hero", {},
      h("div", {}, h("h1", {}, "Pull up a chair"),
        h("p.muted", {}, "Pick a table and give a name, and you are in the next round. It is all play money."),
        h("p", {}, h("a", { href: "#/practice" }, "Practise at one keyboard"), " · ", h("a", { href: "/docs" }, "Write a bot"))),
      h("div.fan", { "aria-hidden": "true" }, cardImage("AS"), cardImage("KH"))),
    list);
}
