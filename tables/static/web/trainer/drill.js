// What every drill has: the felt, a question, a clock, the verdict, the score and the way to the next question.

import { ask } from "../ui/dialog.js";
import { h, onceAtATime, setText } from "../ui/dom.js";
import { keyedButton, listenForKeys } from "../ui/keys.js";
import { forgetProgress, readProgress, recordAnswer } from "./trainer-progress.js";

/** @import { Cell } from "./material.js" */
/** @typedef {ReturnType<typeof createDrill>} Drill */

/**
 * Calls `onTimeUp` unless `signal` comes first. Nobody can answer in a hidden tab, so the time starts anew on return.
 * @param {HTMLElement} bar
 * @param {number} seconds
 * @param {() => void} onTimeUp
 * @param {AbortSignal} signal
 */
function runClock(bar, seconds, onTimeUp, signal) {
  const duration = 1000 * seconds;
  let timer = 0;
  function stop() {
    clearTimeout(timer);
    for (const animation of bar.getAnimations()) animation.cancel();
  }
  function restart() {
    stop();
    if (document.hidden || signal.aborted) return;
    timer = window.setTimeout(onTimeUp, duration);
    bar.animate({ scale: ["1 1", "0 1"] }, duration);
  }
  document.addEventListener("visibilitychange", restart, { signal });
  signal.addEventListener("abort", stop);
  restart();
}

/**
 * `pose` puts a question on show, and whatever takes its answer then calls `judge`.
 * @param {object} how
 * @param {string} how.name Under which its progress is kept.
 * @param {string} how.nextLabel
 * @param {() => unknown} how.pose
 * @param {() => void} [how.onProgress]
 * @param {AbortSignal} signal
 */
export function createDrill({ name, nextLabel, pose, onProgress }, signal) {
  const felt = h("div.drill");
  const bar = h("div.answer-clock");
  const feedback = h("p.feedback", { role: "status" });
  const answers = h("div");
  const score = h("span.muted");
  const alert = h("p.error", { role: "alert" });
  const next = keyedButton("Start", "N", poseNext, ".primary");
  const reset = h("button.small.quiet", { type: "button", onclick: resetScore }, "Reset");
  const element = h("div.stack", { tabindex: -1 },
    felt, bar, feedback, h("div.stack.answering", {}, answers, h("div.row.score", {}, next, h("span.row", {}, score, reset))), alert);
  let answering = new AbortController();

  function showScore() {
    const { asked, right, streak, best } = readProgress(name);
    setText(score, asked ? `${right} of ${asked} right, ${streak} in a row (best ${best})` : "");
    reset.hidden = !asked;
    onProgress?.();
  }

  async function resetScore() {
    const content = h("p", {}, "This drill forgets your score and what you have missed.");
    await ask({ title: "Reset this score?", content, confirm: "Reset the score", submit: () => forgetProgress(name) });
    showScore();
  }

  function poseNext() {
    return onceAtATime(element, alert, async () => {
      await pose();
      // Not a button, where a second Enter would give an answer that nobody chose.
      if (document.activeElement === next) element.focus({ preventScroll: true });
      next.firstChild.textContent = nextLabel;
      next.disabled = reset.disabled = true;
    });
  }

  /** @param {...(string | Node)} words */
  const say = (...words) => feedback.replaceChildren(...words);

  /**
   * @param {number} seconds 0 for no limit.
   * @param {() => void} onTimeUp
   */
  function startClock(seconds, onTimeUp) {
    answering = new AbortController();
    if (seconds) runClock(bar, seconds, onTimeUp, AbortSignal.any([signal, answering.signal]));
  }

  /**
   * @template T
   * @param {T | null} given Null if the time ran out.
   * @param {T} right
   * @param {string} explanation
   * @param {{ key: string, cell?: Cell }} [question] For one that is to come again if it was missed.
   */
  function judge(given, right, explanation, question) {
    answering.abort();
    recordAnswer(name, given === right, question);
    showScore();
    const verdict = given === right ? h("strong.gain", {}, "Right.") : h("strong.loss", {}, given === null ? "Too slow." : "Wrong.");
    say(verdict, ` ${explanation}`);
    next.disabled = reset.disabled = false;
    if (!document.activeElement?.closest(".settings")) next.focus();
  }

  showScore();
  addEventListener("storage", showScore, { signal });
  listenForKeys(element, signal);
  return { element, felt, answers, say, poseNext, startClock, judge };
}

/**
 * Returns a drill above its settings. Each change of a setting ends the drill, and builds another.
 * @param {HTMLElement[]} settings
 * @param {(signal: AbortSignal) => Promise<HTMLElement[]> | HTMLElement[]} build Gives the drill, and then any notes.
 * @param {AbortSignal} pageSignal
 */
export async function withSettings(settings, build, pageSignal) {
  const [above, below] = [h("div"), h("div.stack")];
  let current = new AbortController();

  async function rebuild() {
    current.abort();
    current = new AbortController();
    const signal = AbortSignal.any([pageSignal, current.signal]);
    above.inert = true;
    const [drill, ...notes] = await (async () => build(signal))().catch((error) =>
      [h("div.row", {}, h("p.error", { role: "alert" }, error.message), h("button", { onclick: rebuild }, "Try again"))]);
    if (signal.aborted) return;
    above.inert = false;
    above.replaceChildren(drill);
    below.replaceChildren(...notes);
  }

  await rebuild();
  return [above, h("fieldset.box.settings", { "aria-label": "Settings", onchange: rebuild }, settings), below];
}
