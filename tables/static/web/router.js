// Shows the page that the hash names. A page gets a signal that says when it is left.

import { closeDialogs } from "./dialog.js";
import { h } from "./dom.js";
import { notifyStopped } from "./notices.js";

const main = document.querySelector("main");
let routes = [];
let visit = null;

export const tableLink = (id) => `#/tables/${encodeURIComponent(id)}`;

export function setTitle(title) {
  document.title = `${title} · Blackjack`;
}

export function showFailure(error) {
  const retry = h("button", { onclick: () => location.reload() }, "Try again");
  main.replaceChildren(h("div.page", {},
    h("h1", {}, "That did not work"),
    h("p", { role: "alert" }, error.message),
    h("div.row", {}, h("a.button.primary", { href: "#/" }, "See the tables"), retry)));
}

export async function showPage() {
  const isFirst = visit === null;
  visit?.abort();
  closeDialogs(); // after Back, one would act on a page that is gone
  const { signal } = (visit = new AbortController());
  const hash = location.hash || "#/";
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === hash ? "page" : null;
  main.replaceChildren();
  try {
    const [pattern, page] = routes.find(([each]) => each.test(hash)) ?? [];
    if (!page) throw new Error("There is no such page.");
    const element = await page(signal, ...hash.match(pattern).slice(1).map(decodeURIComponent));
    if (signal.aborted) return;
    main.replaceChildren(element);
    if (!isFirst) main.focus({ preventScroll: true });
  } catch (error) {
    if (!signal.aborted) showFailure(error);
  }
}

/** Gives `work` the options for its calls, which stop if the player goes to another page. */
export async function whileHere(work) {
  const stay = new AbortController();
  const leave = () => stay.abort();
  addEventListener("hashchange", leave);
  try {
    return await work({ signal: stay.signal });
  } catch (error) {
    if (!stay.signal.aborted) throw error;
    return notifyStopped();
  } finally {
    removeEventListener("hashchange", leave);
  }
}

export function startRouter(table) {
  routes = table;
  addEventListener("hashchange", showPage);
  showPage();
}
