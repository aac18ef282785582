// What moves and sounds on the felt, besides the deal: chips, the sweep, and the cheer for a natural.
// Copies do the moving, above the page, so that the felt itself is always up to date.

import { chipStack } from "../ui/chips.js";
import { h } from "../ui/dom.js";
import { cents } from "../ui/money.js";
import { skipsAnimation } from "../ui/preferences.js";
import { play } from "../ui/sounds.js";

/** @typedef {{ x: number, y: number }} Point */

const CHIPS_MS = 450;
const SWEEP_MS = 380;
const SPARKS = 22;
const OWN = ".mine, .hot-seat";

/** @param {Element} element */
function middleOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * @param {HTMLElement} copy
 * @param {Point[]} way
 * @param {number} duration
 */
function fly(copy, way, duration) {
  const flyer = h("div.flyer", { "aria-hidden": "true" }, copy);
  document.body.append(flyer);
  const moves = way.map(({ x, y }) => ({ translate: `${x}px ${y}px`, easing: "ease-in-out" }));
  const flight = flyer.animate(moves, duration);
  copy.animate({ opacity: [1, 1, 1, 0] }, duration);
  flight.onfinish = flight.oncancel = () => flyer.remove();
}

/**
 * @param {number} amount In cents.
 * @param {Point[]} way
 */
function flyChips(amount, ...way) {
  if (!skipsAnimation()) fly(h("span.stack-of-chips", {}, chipStack(amount)), way, CHIPS_MS * (way.length - 1));
}

/** @param {Element} hand */
function celebrate(hand) {
  if (skipsAnimation()) return;
  const { x, y } = middleOf(hand);
  for (let spark = 0; spark < SPARKS; spark++) {
    const [angle, reach] = [(2 * Math.PI * spark) / SPARKS, 90 + 45 * (spark % 3)];
    fly(h("span.spark", {}, "♠♥♦♣".charAt(spark % 4)), [{ x, y }, { x: x + reach * Math.cos(angle), y: y + reach * Math.sin(angle) }], 1100);
  }
}

/**
 * @param {HTMLElement} felt
 * @param {HTMLElement} dealer
 */
export function createEffects(felt, dealer) {
  /** @type {WeakMap<Element, { bet: number, isPaid: boolean }>} */
  const wagers = new WeakMap();
  /** @type {WeakSet<Element>} */
  const celebrated = new WeakSet();

  /** Call it while the cards still lie there. */
  function sweep() {
    const cards = felt.querySelectorAll(".cards .card");
    if (!cards.length) return;
    play("sweep");
    if (skipsAnimation()) return;
    const { x, y } = felt.getBoundingClientRect();
    for (const card of cards) {
      const copy = /** @type {HTMLElement} */ (card.cloneNode());
      copy.style.setProperty("--card", `${card.clientWidth}px`);
      fly(copy, [middleOf(card), { x: x + 40, y: y + 40 }], SWEEP_MS);
    }
  }

  /**
   * Moves the chips of a wager that was raised or paid since the last call. Returns whether any moved.
   * @param {HTMLElement} wager
   * @param {Element} plate
   * @param {boolean} isSilent
   */
  function moveChips(wager, plate, isSilent) {
    const before = wagers.get(wager) ?? { bet: 0, isPaid: false };
    const [bet, net, isPaid] = [cents(wager.dataset.bet ?? 0), cents(wager.dataset.net ?? 0), Boolean(wager.dataset.net)];
    wagers.set(wager, { bet, isPaid });
    if (isSilent || before.isPaid || !(isPaid || bet > before.bet)) return false;
    const [here, home] = [middleOf(wager.offsetParent ? wager : plate), middleOf(plate)];
    if (!isPaid) flyChips(bet - before.bet, { x: home.x, y: home.y + 90 }, here);
    else if (net > 0) flyChips(net, middleOf(dealer), here, home);
    else if (net < 0) flyChips(-net, here, middleOf(dealer));
    else flyChips(bet, here, home);
    return true;
  }

  /** @param {boolean} isSilent For the first view, in which nothing is news. */
  function follow(isSilent) {
    let [haveChipsMoved, hasWon] = [false, false];
    for (const wager of felt.querySelectorAll("[data-bet]")) {
      const plate = wager.closest(".seat")?.querySelector(".plate");
      if (!(plate && wager instanceof HTMLElement && moveChips(wager, plate, isSilent))) continue;
      haveChipsMoved = true;
      hasWon ||= Boolean(wager.closest(OWN) && wager.querySelector(".gain") && plate.querySelector(".gain"));
    }
    if (haveChipsMoved) play("chips");
    if (hasWon) play("win");
    for (const hand of felt.querySelectorAll(".seat .hand:has(.natural)")) {
      if (!isSilent && !celebrated.has(hand) && hand.closest(OWN)) {
        celebrate(hand);
        play("natural");
      }
      celebrated.add(hand);
    }
  }
  return { sweep, follow };
}
