// The true count: the player divides a running count by the decks that are left.

import { h, svg } from "../ui/dom.js";
import { counted } from "../ui/words.js";
import { anyOf } from "./chance.js";
import { CARDS_PER_DECK, hasHalves, signed, trueCount } from "./counting.js";
import { createDrill, withSettings } from "./drill.js";
import { createKeypad } from "./keypad.js";
import { plainBlackjack } from "./material.js";
import { clockSetting, countSetting, decksSetting, setting } from "./settings.js";

/** @import { Count, Material } from "./material.js" */
/** @typedef {{ count: Count, decks: number, step: number, isTold: boolean, seconds: number }} Choices */

const [LOWEST, HIGHEST] = [-5, 8]; // the true counts at which bets and plays change
const TRAY_HEIGHT = 96;

/**
 * Draws the discard tray, with a mark for each deck.
 * @param {number} decks
 * @param {number} dealt
 */
function tray(decks, dealt) {
  const perDeck = TRAY_HEIGHT / decks;
  const marks = Array.from({ length: decks }, (_, index) => `M2 ${index * perDeck}h16`);
  return svg("svg", { class: "tray", viewBox: `0 -1 70 ${TRAY_HEIGHT + 2}`, role: "img", "aria-label": `${counted(dealt, "deck")} in the tray` },
    svg("rect", { x: 10, y: TRAY_HEIGHT - dealt * perDeck, width: 56, height: dealt * perDeck }),
    svg("path", { d: `M2 0V${TRAY_HEIGHT}H68V0${marks.join("")}` }));
}

/**
 * @param {Choices} choices
 * @param {AbortSignal} signal
 */
function createTrueCount({ count, decks, step, isTold, seconds }, signal) {
  const drill = createDrill({ name: `true count ${count.name}`, nextLabel: "Next count", pose }, signal);
  const keypad = createKeypad("True count", false, answer);
  let [running, left] = [0, decks];

  function pose() {
    const unit = hasHalves(count) ? 0.5 : 1;
    const fineness = Math.min(step, decks / 4); // with whole decks, a small shoe would leave nothing to divide by
    left = anyOf(Array.from({ length: decks / fineness - 1 }, (_, index) => (index + 1) * fineness));
    running = unit * Math.round(((LOWEST + Math.random() * (HIGHEST - LOWEST)) * left) / unit);
    drill.felt.replaceChildren(
      h("figure", {}, h("figcaption", {}, "Running count"), h("span.big", {}, signed(running))),
      h("figure", {}, h("figcaption", {}, isTold ? `${decks - left} of ${decks} dealt` : `Dealt, of ${counted(decks, "deck")}`), tray(decks, decks - left)));
    drill.say(h("strong", {}, `Running count ${signed(running)}${isTold ? `, ${counted(left, "deck")} left` : ""}: what is the true count?`));
    drill.answers.replaceChildren(keypad.element);
    keypad.open();
    drill.startClock(seconds, () => answer(null));
  }

  /** @param {number | null} given */
  function answer(given) {
    const right = trueCount(running, left * CARDS_PER_DECK);
    const exact = Number((running / left).toFixed(2));
    const rounding = exact === right ? "" : `, which rounds down to ${signed(right)}`;
    keypad.close();
    drill.judge(given, right, `${signed(running)} divided by ${counted(left, "deck")} is ${signed(exact)}${rounding}.`);
  }

  drill.felt.append(h("p", {}, "Divide the running count by the decks that are left, and round down: +2.5 is +2, and −2.5 is −3."));
  return drill.element;
}

/**
 * @param {Material} material
 * @param {AbortSignal} signal
 */
export function trueCountDrill(material, signal) {
  const [count, clock, decks] = [countSetting(material), clockSetting("time for a true count"), decksSetting()];
  const step = setting("Divide by", "deck step", [[1, "Whole decks"], [0.5, "Half decks"], [0.25, "Quarter decks"]], 0.5);
  const left = setting("Decks left", "decks left", [["told", "Tell me"], ["tray", "I read the tray"]]);

  /** @param {AbortSignal} drillSignal */
  function build(drillSignal) {
    const { title, balanced_in: balancedIn } = count.value();
    if (!balancedIn.includes(plainBlackjack().name)) {
      return [h("p", { role: "status" }, `${title} is unbalanced, so it has no true count: you bet and play by its running count. Choose another system for this drill.`)];
    }
    return [createTrueCount({
      count: count.value(),
      decks: Number(decks.value()),
      step: Number(step.value()),
      isTold: left.value() === "told",
      seconds: Number(clock.value()),
    }, drillSignal)];
  }
  return withSettings([count, clock, decks, step, left].map(({ element }) => element), build, signal);
}
