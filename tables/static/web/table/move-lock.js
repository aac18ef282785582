// When a table's controls take no press: while a request is out, and for a moment after they have changed their meaning.

import { SLOW_DOUBLE_MS } from "../ui/presses.js";

export const UNASKED_CHANGE_MS = 900; // a press that was aimed at the old buttons is still on its way
const OWN_CHANGE_MS = 250;
const OVERTAKEN_MS = 1000;

/** Which buttons there are, and for whom. */
const panelOf = ({ you, turn, round }) => [round, you?.seat, you?.actions.includes("bet"), you?.actions.includes("insurance"), turn?.hand].join();
/** What the player is being asked. */
export const questionOf = ({ you, turn, round }) => (you?.actions.length ? [round, turn?.id, you.seat].join() : "");

export function createMoveLock(onChange) {
  let request = null;
  let hold = null;
  let heldUntil = 0;
  let view = null;
  let pressedAt = -Infinity;

  function holdFor(milliseconds) {
    if (performance.now() + milliseconds < heldUntil) return;
    heldUntil = performance.now() + milliseconds;
    clearTimeout(hold);
    hold = setTimeout(() => {
      hold = null;
      onChange();
    }, milliseconds);
  }

  function see(next) {
    const before = view;
    view = next;
    if (!before || questionOf(before) === questionOf(next)) return;
    // The second half of a double press must not land on the new buttons, however many views it took to bring them.
    const restOfPress = pressedAt + SLOW_DOUBLE_MS - performance.now();
    if (restOfPress > 0 && (!questionOf(before) || panelOf(before) !== panelOf(next))) holdFor(restOfPress);
    if (!questionOf(before)) return;
    const ranOut = next.seats.some((seat) => seat.seat === before.you.seat && seat.last_action === "timeout");
    if (!request || ranOut) holdFor(UNASKED_CHANGE_MS);
    else if (panelOf(before) !== panelOf(next)) holdFor(OWN_CHANGE_MS);
    // The table has moved on, with this move or without, so an answer that hangs is not worth waiting for.
    if (request?.answersQuestion) setTimeout((late) => late.stop.abort(), OVERTAKEN_MS, request);
  }

  /** Runs `work` with the options for its calls, unless another is running. */
  async function exclusively(work, { answersQuestion = false } = {}) {
    if (request) return;
    pressedAt = performance.now();
    request = { answersQuestion, stop: new AbortController() };
    onChange();
    try {
      await work({ signal: request.stop.signal });
    } catch (error) {
      if (!request.stop.signal.aborted) throw error;
    } finally {
      request = null;
      onChange();
    }
  }
  return { see, exclusively, isLocked: () => request !== null || hold !== null };
}
