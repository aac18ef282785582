// The running count: cards come from a shoe at a chosen pace, and now and then the player gives the count.

import { cardImage } from "../ui/cards.js";
import { field, h } from "../ui/dom.js";
import { keyedButton } from "../ui/keys.js";
import { shuffled } from "./chance.js";
import { hasHalves, signed, tagOf } from "./counting.js";
import { createDrill, withSettings } from "./drill.js";
import { createKeypad } from "./keypad.js";
import { dealingOf, plainBlackjack } from "./material.js";
import { countSetting, decksSetting, readSetting, saveSetting, setting } from "./settings.js";

/** @import { Drill } from "./drill.js" */
/** @import { Count, Material } from "./material.js" */
/** @typedef {{ count: Count, deck: string[], decks: number, start: number, seconds: number, atOnce: number, length: number }} Choices */

// A balanced count ends a shoe on 0, which would give the last answer away.
const CARDS_LEFT_UNDEALT = 10;

/**
 * @param {string[]} cards
 * @param {(card: string) => string} caption
 */
const taggedCards = (cards, caption) => h("ol.tagged", {}, cards.map((card) => h("li", {}, cardImage(card), caption(card))));

/**
 * Fetches the pictures beforehand, since one that came late would cost the player a card.
 * @param {string[]} deck
 */
async function loadPictures(deck) {
  try {
    await Promise.all(deck.map((card) => cardImage(card).decode()));
  } catch {
    throw new Error("The pictures of the cards did not arrive. Check your connection and try again.");
  }
}

/**
 * Shows the cards a few at a time, and then calls `onEnd`. A hidden tab pauses it until the player goes on.
 * @param {Drill} drill
 * @param {string[]} cards
 * @param {Choices} choices
 * @param {() => void} onEnd
 * @param {AbortSignal} drillSignal
 */
function flash(drill, cards, { seconds, atOnce }, onEnd, drillSignal) {
  const flashing = new AbortController();
  const signal = AbortSignal.any([drillSignal, flashing.signal]);
  const button = keyedButton(seconds ? "Pause" : "Deal", seconds ? "P" : "D", () => (timer ? pause() : advance()));
  let [shown, timer] = [0, 0];

  function pause() {
    if (!timer) return;
    clearTimeout(timer);
    timer = 0;
    button.firstChild.textContent = "Go on";
  }

  function advance() {
    if (shown >= cards.length) {
      flashing.abort();
      return onEnd();
    }
    const now = cards.slice(shown, shown + atOnce);
    const row = h(`div.small-cards.flashed${(shown / atOnce) % 2 ? ".aside" : ""}`, {}, now.map(cardImage));
    shown += now.length;
    drill.felt.replaceChildren(h("figure", {}, h("figcaption", {}, `${shown} of ${cards.length}`), row));
    if (!seconds) return;
    button.firstChild.textContent = "Pause";
    timer = window.setTimeout(advance, 1000 * seconds * now.length);
    if (document.hidden) pause();
  }

  if (signal.aborted) return;
  signal.addEventListener("abort", pause);
  document.addEventListener("visibilitychange", pause, { signal });
  drill.answers.replaceChildren(h("div.panel", {}, h("div.row", {}, button)));
  advance();
}

/**
 * @param {Choices} choices
 * @param {AbortSignal} signal
 */
function createRunningCount(choices, signal) {
  const { count, deck, decks, start, length } = choices;
  const drill = createDrill({ name: `running count ${count.name}`, nextLabel: "Next cards", pose }, signal);
  const keypad = createKeypad("Running count", hasHalves(count), answer);
  /** @type {string[]} */
  let shoe = [];
  /** @type {string[]} */
  let cards = [];
  let before = start;
  /** @param {string} card */
  const tagText = (card) => signed(tagOf(count, card));

  async function pose() {
    await loadPictures(deck);
    const isNew = shoe.length < length + CARDS_LEFT_UNDEALT;
    if (isNew) [shoe, before] = [shuffled(Array(decks).fill(deck).flat()), start];
    cards = shoe.splice(0, length);
    drill.say(h("strong", {}, isNew ? `A new shoe. Start from ${signed(before)}.` : `Go on from ${signed(before)}.`));
    flash(drill, cards, choices, askForCount, signal);
  }

  function askForCount() {
    drill.felt.replaceChildren(h("figure", {}, h("div.small-cards.flashed", {}, cardImage(null))));
    drill.say(h("strong", {}, "What is the running count?"));
    drill.answers.replaceChildren(keypad.element);
    keypad.open();
  }

  /** @param {number} given */
  function answer(given) {
    const change = cards.reduce((sum, card) => sum + tagOf(count, card), 0);
    const running = before + change;
    const yours = given === running ? "" : `, not ${signed(given)}`;
    keypad.close();
    drill.felt.replaceChildren(taggedCards(cards, tagText));
    const ending = shoe.length < length + CARDS_LEFT_UNDEALT ? " A new shoe comes next." : "";
    drill.judge(given, running, `The count is ${signed(running)}${yours}. It was ${signed(before)}, and these cards make ${signed(change)}.${ending}`);
    before = running;
  }

  const oneOfEach = [..."23456789TA"].map((rank) => `${rank}S`);
  drill.felt.append(taggedCards(oneOfEach, tagText));
  drill.say(`These are the tags of ${count.title}, and a picture counts as a 10. Start from ${signed(start)}, and add each card's tag as it comes.`);
  return drill.element;
}

/**
 * @param {Material} material
 * @param {AbortSignal} signal
 */
export function runningCountDrill(material, signal) {
  const variant = plainBlackjack().name;
  const [count, decks] = [countSetting(material), decksSetting()];
  const pace = setting("Pace", "pace", [0, 2, 1.5, 1, 0.75, 0.5, 0.35, 0.25].map((each) => [each, each ? `${each} s a card` : "At your word"]), 1.5);
  const atOnce = setting("Cards at once", "cards at once", [1, 2, 3, 4].map((cards) => [cards, String(cards)]));
  const length = setting("Ask after", "cards to a question", [12, 24, 36].map((cards) => [cards, `${cards} cards`]));
  const start = field("A shoe starts at", { type: "number", min: -99, max: 99, value: readSetting("start") ?? 0 });

  /** @param {AbortSignal} drillSignal */
  function build(drillSignal) {
    start.hidden = count.value().balanced_in.includes(variant);
    if (!start.hidden && !start.control.validity.valid) throw new Error("A shoe starts at a whole number from −99 to 99.");
    if (!start.hidden) saveSetting("start", start.control.value);
    return [createRunningCount({
      count: count.value(),
      deck: dealingOf(material, variant).deck,
      decks: Number(decks.value()),
      start: start.hidden ? 0 : Number(start.control.value),
      seconds: Number(pace.value()),
      atOnce: Number(atOnce.value()),
      length: Number(length.value()),
    }, drillSignal)];
  }
  return withSettings([...[count, pace, atOnce, length, decks].map(({ element }) => element), start], build, signal);
}
