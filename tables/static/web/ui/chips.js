// Chips: their values in cents, and which of them make up an amount.

import { h } from "./dom.js";

const VALUES = [1, 10, 50, 100, 500, 1000, 2500, 10_000, 50_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
const COLOURS = ["blue", "purple", "orange", "white", "red", "blue", "green", "black", "purple", "orange"];
const TALLEST_STACK = 5;

export const chipColour = (value) => COLOURS[VALUES.indexOf(value) % COLOURS.length];

export function chipLabel(value) {
  const [unit, suffix] = value >= 1e8 ? [1e8, "M"] : value >= 1e5 ? [1e5, "K"] : [100, ""];
  return value < 100 ? (value / 100).toFixed(2).slice(1) : `${value / unit}${suffix}`;
}

/** Up to five values that suit a table's limits. */
export function chipsFor(least, most) {
  const first = VALUES.findLastIndex((value) => value <= least);
  return VALUES.slice(first, first + 5).filter((value) => value <= most);
}

export function chipStack(amount) {
  const chips = [];
  for (let left = amount; left > 0 && chips.length < TALLEST_STACK;) {
    const value = VALUES.findLast((each) => each <= left);
    chips.push(h(`span.stacked.${chipColour(value)}`));
    left -= value;
  }
  return chips;
}
