// The countdowns at a table.

import { secondsUntil } from "../api/server-clock.js";
import { setText } from "../ui/dom.js";
import { play } from "../ui/sounds.js";

const LAST_SECONDS = 5;

/**
 * Returns a function that brings every countdown in `page` up to date.
 * @param {HTMLElement} page
 */
export function createClocks(page) {
  let lastTick = 0;
  /**
   * @param {string | null} deadline
   * @param {{ isConnected: boolean, isOwn: boolean }} circumstances While the server is away, the time left is unknown.
   */
  return (deadline, { isConnected, isOwn }) => {
    if (!deadline) return;
    const seconds = secondsUntil(deadline);
    const isEnding = isConnected && seconds <= LAST_SECONDS;
    for (const timer of page.querySelectorAll(".countdown")) {
      setText(timer, isConnected ? `${seconds}s` : "…");
      timer.classList.toggle("ending", isEnding);
    }
    if (isEnding && isOwn && seconds > 0 && seconds !== lastTick) play("tick");
    lastTick = seconds;
  };
}
