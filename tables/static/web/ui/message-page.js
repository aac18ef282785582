// A page that says why there is nothing to show, and where to go from here.

import { OWN_TABLE, tablePath } from "../api/api.js";
import { h } from "./dom.js";

export const playNowLink = () => h("a.button.primary", { href: `#${tablePath(OWN_TABLE)}` }, "Play now");
export const lobbyLink = () => h("a.button", { href: "#/" }, "See the tables");

export function messagePage(title, words, ...waysOn) {
  return h("div.page.narrow", {}, h("h1", {}, title), h("p", { role: "alert" }, words), h("div.row", {}, waysOn, lobbyLink()));
}
