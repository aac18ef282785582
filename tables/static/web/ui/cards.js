// Pictures of cards, and how they come to the table.

import { h } from "./dom.js";
import { skipsAnimation } from "./preferences.js";

const RANKS = { A: "ace", T: "10", J: "jack", Q: "queen", K: "king" };
const SUITS = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };
const FLIGHT_MS = 300;
const FLIP = [
  { offset: 0, transform: "none", content: "url(/cards/back.svg)" },
  { offset: 0.5, transform: "rotateY(90deg)", content: "url(/cards/back.svg)" },
  { offset: 0.5, transform: "rotateY(90deg)", content: "normal" },
  { offset: 1, transform: "none", content: "normal" },
];

export const cardName = (card) => (card ? `${RANKS[card[0]] ?? card[0]} of ${SUITS[card[1]]}` : "a card face down");

export function cardImage(card) {
  return h("img.card", { src: `/cards/${card ?? "back"}.svg`, alt: cardName(card), "data-card": card ?? "back" });
}

/** Brings a row up to date, and returns the cards that are new in it or were turned over. */
export function layCards(row, cards) {
  const arrivals = [];
  while (row.children.length > cards.length) row.lastChild.remove();
  cards.forEach((card, index) => {
    const old = row.children[index];
    if (old?.dataset.card === (card ?? "back")) return;
    const image = cardImage(card);
    if (old) old.replaceWith(image);
    else row.append(image);
    arrivals.push({ image, flipped: old?.dataset.card === "back" });
  });
  row.style.setProperty("--gaps", Math.max(1, cards.length - 1));
  return arrivals;
}

/** Flies cards in from the shoe, or flips them. */
export function animateCards(arrivals, shoe) {
  if (skipsAnimation()) return;
  const from = shoe.getBoundingClientRect();
  const places = arrivals.map(({ image }) => image.getBoundingClientRect());
  arrivals.forEach(({ image, flipped }, order) => {
    const way = `${from.x - places[order].x}px, ${from.y - places[order].y}px`;
    const keyframes = flipped
      ? FLIP
      : [{ transform: `translate(${way}) rotate(-25deg)`, opacity: 0 }, { opacity: 1, offset: 0.2 }, { transform: "none" }];
    image.animate(keyframes, { duration: FLIGHT_MS, easing: "ease-out" });
  });
}
