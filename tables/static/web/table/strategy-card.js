// The card that stands in for a table's rules on paper. The server draws it, so it is the one of `blackjack odds --html`.

import { BASE, tablePath } from "../api/api.js";
import { asWatcher } from "../api/invites.js";
import { h } from "../ui/dom.js";

/**
 * It fills itself, and has the class `ready` once it can be printed. If it fails, the rules are printed as they are.
 * @param {{ id: string }} table
 * @param {AbortSignal} signal
 */
export function strategyCard(table, signal) {
  const element = h("div.strategy-card");
  const print = h("button.small", { type: "button", hidden: true, onclick: () => window.print() }, "Print a card");
  // Not `fetch`: the page's security policy lets no script turn text into HTML, and this request parses its own answer.
  const request = new XMLHttpRequest();
  request.open("GET", BASE + asWatcher(table.id, `${tablePath(table.id)}/odds.html`));
  request.responseType = "document";
  request.onload = () => {
    if (request.status !== 200) return;
    const [style, card] = request.response.querySelectorAll("link, article");
    style.onload = () => {
      element.classList.add("ready");
      print.hidden = false;
    };
    element.attachShadow({ mode: "open" }).append(style, card); // which keeps its styles and the page's apart
  };
  signal.addEventListener("abort", () => request.abort());
  request.send();
  return { element, print };
}
