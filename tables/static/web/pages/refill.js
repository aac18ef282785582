// The daily refill, offered only while the server says that it can be had.

import { get } from "../api/api.js";
import { h } from "../ui/dom.js";
import { momentText } from "../ui/times.js";

/** @import { RefillOffer } from "openapi" */

const MIN_WAIT_MS = 5000; // this computer's clock may be ahead of the server's

/**
 * @param {{ signal?: AbortSignal }} [options]
 * @returns {Promise<RefillOffer>}
 */
export const readRefill = (options = {}) => get("/me/refill", options);

/**
 * Says when a refill can be had, to a player who cannot have one now. It is empty for one who can, or who never will.
 * @param {RefillOffer} offer
 */
export function refillNote({ amount, below, next_at: nextAt }) {
  if (amount || !below) return "";
  if (nextAt) return `The next daily refill can be had from ${momentText(nextAt)}, if you then have less than ${below}.`;
  return `There is a daily refill when you have less than ${below}, chips in play included.`;
}

/**
 * A button for the refill, or the note in its place. While it is on the page, it asks again when the next one is due.
 * @param {() => unknown} take Runs when the button is pressed.
 */
export function createRefillOffer(take) {
  const button = h("button.primary", { hidden: true, onclick: take }, "Get the daily refill");
  const note = h("span.muted.note");
  const element = h("span.refill", {}, button, note);
  let timer = 0;

  /** @param {RefillOffer} offer */
  function show(offer) {
    button.hidden = !offer.amount;
    note.textContent = refillNote(offer);
    clearTimeout(timer);
    if (!offer.next_at) return;
    const askAgain = () => element.isConnected && readRefill().then(show, () => show(offer));
    timer = window.setTimeout(askAgain, Math.max(MIN_WAIT_MS, Date.parse(offer.next_at) - Date.now()));
  }
  return { element, show };
}
