// Words that belong to no one page: what has just happened, and that the server is slow.

import { setText } from "./dom.js";

const notice = document.querySelector("#notice");
const waiting = document.querySelector("#waiting");
const SHOWN_MS = 7000;
let timer;

export function clearNotice() {
  setText(notice, "");
}

export function notify(text, { lasting = false } = {}) {
  setText(notice, text);
  clearTimeout(timer);
  if (!lasting) timer = setTimeout(clearNotice, SHOWN_MS);
}

export const notifyStopped = () => notify("Stopped. The server did not answer, so a first try may have arrived.");

export function showWaiting(isWaiting) {
  waiting.textContent = isWaiting ? "Waiting for the server. Still trying…" : "";
}
