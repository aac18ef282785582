// The choices under a drill. The browser remembers them.

import { h } from "../ui/dom.js";

/** @import { Count, Material } from "./material.js" */

/** @param {string} name */
export const readSetting = (name) => localStorage.getItem(`trainer ${name}`);

/**
 * @param {string} name
 * @param {string} value
 */
export const saveSetting = (name, value) => localStorage.setItem(`trainer ${name}`, value);

/**
 * Returns a labelled `select` as its `element`, and a function that reads it.
 * @param {string} label
 * @param {string} name
 * @param {[value: string | number, text: string][]} options
 * @param {string | number} [atFirst] The first option, unless given.
 * @returns {{ element: HTMLElement, value: () => string }}
 */
export function setting(label, name, options, atFirst) {
  const chosen = readSetting(name) ?? String(atFirst);
  const select = h("select", { onchange: () => saveSetting(name, select.value) },
    options.map(([value, text]) => h("option", { value, selected: String(value) === chosen }, text)));
  return { element: h("label.field", {}, h("span", {}, label), select), value: () => select.value };
}

/** @param {Material} material */
export function countSetting({ counts }) {
  const { element, value } = setting("Counting system", "count", counts.map(({ name, title }) => [name, title]));
  return { element, value: () => /** @type {Count} */ (counts.find(({ name }) => name === value())) };
}

export const decksSetting = () => setting("Decks in the shoe", "decks", [1, 2, 4, 6, 8].map((decks) => [decks, String(decks)]), 6);

/** @param {string} name */
export const clockSetting = (name) =>
  setting("Time to answer", name, [0, 10, 5, 3, 2].map((seconds) => [seconds, seconds ? `${seconds} seconds` : "No limit"]));
