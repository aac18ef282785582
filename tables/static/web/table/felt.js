// The table top: the dealer, the shoe, and the seats in an arc.

import { animateCards, cardImage } from "../ui/cards.js";
import { h, setChildren, setText } from "../ui/dom.js";
import { createEffects } from "./effects.js";
import { feltSwitches } from "./felt-switches.js";
import { nameAt, nameOf, queued } from "../ui/names.js";
import { createCountdown, createHand, createSeat } from "./seat.js";
import { play } from "../ui/sounds.js";
import { dealerVerdict, handName, motto, playerDeals } from "../ui/words.js";

const SEATS_IN_ARC = 7; // a larger table shows only its taken seats, in rows

function dealerTitle(view) {
  const { dealer } = view;
  if (dealer.player) return `${dealer.player === "Dealer" ? "" : "Dealer: "}${nameAt(view, 0)} · ${dealer.stake}`;
  return playerDeals(view) ? "Nobody deals yet" : "Dealer";
}

export function createFelt() {
  const title = h("span.name");
  const countdown = createCountdown();
  const dealer = h("section.dealer", { "aria-label": "Dealer" }, h("div.plate", {}, title, countdown));
  const cardsLeft = h("span");
  const shoe = h("div.shoe", { "aria-hidden": "true" }, cardImage(null), cardsLeft);
  const [pays, draws] = [h("strong"), h("span")];
  const row = h("div.seats", { role: "group", "aria-label": "Seats" });
  const queue = h("p.queue");
  const element = h("div.felt", {}, shoe, dealer, h("p.motto", {}, pays, draws), row, queue, feltSwitches());
  const effects = createEffects(element, dealer);
  const seats = new Map();
  let dealerHand = null;
  let round = null;

  function drawDealer(view) {
    if (round !== view.round) {
      dealerHand?.element.remove();
      dealerHand = createHand();
      dealer.append(dealerHand.element);
    }
    const acting = view.turn?.seat === 0;
    setText(title, dealerTitle(view));
    dealer.classList.toggle("acting", acting);
    countdown.hidden = !(acting && view.deadline);
    const words = dealerVerdict(view);
    const name = playerDeals(view) ? handName(view, view.dealer) : null;
    return dealerHand.update(view.dealer, { label: "The dealer's hand", active: acting, words, name });
  }

  function drawSeats(view) {
    const taken = new Map(view.seats.map((seat) => [seat.seat, seat]));
    const showsEmpty = view.rules.seats <= SEATS_IN_ARC && !view.hot_seat;
    const numbers = showsEmpty ? Array.from({ length: view.rules.seats }, (_, index) => index + 1) : [...taken.keys()];
    const arrivals = [];
    setChildren(row, numbers.map((number, index) => {
      let place;
      if (taken.has(number)) {
        if (!seats.has(number)) seats.set(number, createSeat(number));
        arrivals.push(...seats.get(number).update(view, taken.get(number)));
        place = seats.get(number).element;
      } else {
        place = h("div.empty", { "aria-hidden": "true" }, number);
      }
      const fromMiddle = (index - (numbers.length - 1) / 2) / ((SEATS_IN_ARC - 1) / 2);
      place.style.setProperty("--lift", fromMiddle ** 2);
      return place;
    }));
    const hands = view.seats.reduce((count, seat) => count + Math.max(0, seat.hands.length - 1), numbers.length);
    const boxes = view.seats.reduce((count, seat) => count + (seat.hands.at(-1)?.box ? seat.hands.length : 1), 0);
    row.classList.toggle("arc", numbers.length <= SEATS_IN_ARC && hands <= SEATS_IN_ARC + 2 && boxes <= SEATS_IN_ARC);
    // Boxes and side bets may not fit a small screen, and then the keyboard must be able to scroll them.
    if (row.querySelector(".boxed")) row.tabIndex = 0;
    else row.removeAttribute("tabindex");
    row.classList.toggle("crowded", view.seats.length > 2 * SEATS_IN_ARC);
    return arrivals;
  }

  function update(view) {
    if (round !== view.round || !view.dealer.cards.length) effects.sweep();
    element.classList.toggle("alone", view.seats.length === 1);
    element.classList.toggle("hot-seat", view.hot_seat);
    const arrivals = [...drawSeats(view), ...drawDealer(view)];
    [pays.textContent, draws.textContent] = motto(view);
    setText(cardsLeft, `${view.shoe.cards_left} left`);
    setText(queue, view.queue.length ? `Waiting for a seat: ${queued(view).map((person) => nameOf(view, person)).join(", ")}` : "");
    if (round !== null && arrivals.length) {
      animateCards(arrivals, shoe);
      play("card");
    }
    effects.follow(round === null);
    round = view.round;
  }
  return { element, update };
}
