// Shows the page that the hash names. A page gets a signal that says when it is left, its path's parts and the query.

import { tablePath } from "../api/api.js";
import { closeDialogs } from "./dialog.js";
import { h } from "./dom.js";
import { messagePage } from "./message-page.js";
import { notifyStopped } from "./notices.js";

const main = document.querySelector("main");
let routes = [];
let visit = null;
let siteName = document.title;
let pageTitle = "";

export const tableLink = (id) => `#${tablePath(id)}`;
export const inviteLink = ({ id, invite }) => `${tableLink(id)}?invite=${invite}`;

export function setTitle(title) {
  pageTitle = title;
  document.title = title ? `${title} · ${siteName}` : siteName;
}

export function setSiteName(name) {
  siteName = name;
  setTitle(pageTitle);
}

export function showFailure(error) {
  const retry = h("button.primary", { onclick: () => location.reload() }, "Try again");
  main.replaceChildren(messagePage("That did not work", error.message, retry));
}

export async function showPage() {
  const isFirst = visit === null;
  visit?.abort();
  closeDialogs(); // after Back, one would act on a page that is gone
  const { signal } = (visit = new AbortController());
  const [hash, query] = (location.hash || "#/").split("?");
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === hash ? "page" : null;
  main.replaceChildren();
  try {
    const [pattern, page] = routes.find(([each]) => each.test(hash)) ?? [];
    if (!page) throw new Error("There is no such page.");
    const element = await page(signal, ...hash.match(pattern).slice(1).map(decodeURIComponent), new URLSearchParams(query));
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
