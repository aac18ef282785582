// Paces the felt: one card at a time, and then the result. A player whose time is running waits only briefly.

import { frameBefore, stepsBetween } from "./frames.js";

/** @import { TableView } from "openapi" */

const PAUSE_AFTER_MS = { sweep: 260, deal: 220, hit: 380, turn: 620, draw: 620 };
const SHORTEST_PAUSE_MS = 70; // cards that would come faster come together
const LONGEST_SHOW_MS = 4000;
export const LONGEST_WAIT_TO_MOVE_MS = 750;

/**
 * @param {object} page
 * @param {(view: TableView) => void} page.draw Puts a view on the felt.
 * @param {() => void} page.onStep Called after each step that a timer made.
 * @param {() => boolean} page.isSkipped
 */
export function createRhythm({ draw, onStep, isSkipped }) {
  /** @type {TableView | null} */
  let onFelt = null;
  /** @type {TableView | null} */
  let goal = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  let endsBy = Infinity;
  let caption = "";

  /** @param {TableView} view */
  function put(view) {
    onFelt = view;
    draw(view);
  }

  function step() {
    clearTimeout(timer);
    timer = undefined;
    if (!goal) return;
    const left = endsBy - performance.now();
    const steps = onFelt && left >= SHORTEST_PAUSE_MS && !isSkipped() ? stepsBetween(onFelt, goal) : [];
    const [next] = steps;
    if (!onFelt || !next) {
      [endsBy, caption] = [Infinity, ""];
      put(goal);
      return;
    }
    const sweeps = onFelt.round !== goal.round && onFelt.dealer.cards.length > 0;
    const usual = PAUSE_AFTER_MS[sweeps ? "sweep" : next.kind];
    const inAll = steps.reduce((sum, { kind }) => sum + PAUSE_AFTER_MS[kind], sweeps ? usual : 0);
    const pause = usual * Math.min(1, left / inAll);
    const together = Math.ceil(SHORTEST_PAUSE_MS / pause);
    caption = ["turn", "draw"].includes(next.kind) ? "The dealer plays…" : "Dealing…";
    timer = setTimeout(() => {
      step();
      onStep();
    }, pause * together);
    put(frameBefore(onFelt, goal, steps.slice(sweeps ? 0 : together)));
  }

  /**
   * @param {TableView} view
   * @param {boolean} isUrgent Whether the player's time is running.
   */
  function playTo(view, isUrgent) {
    goal = view;
    const limit = performance.now() + (isUrgent ? LONGEST_WAIT_TO_MOVE_MS : LONGEST_SHOW_MS);
    const isSooner = limit < endsBy;
    endsBy = Math.min(endsBy, limit);
    if (isSooner || timer === undefined || isSkipped()) step();
  }

  return { playTo, goal: () => goal, isPlaying: () => timer !== undefined, caption: () => caption, stop: () => clearTimeout(timer) };
}
