// The buttons for a game's moves: their order, labels and keys.

import { gameOf } from "../api/variants.js";

/** @import { MoveInfo, Rules } from "openapi" */
/** @typedef {{ action: string, label: string, key: string, needs: MoveInfo["needs"] }} MoveButton */

// For less, declining an offer, the hint, and taking a bet back.
const RESERVED_KEYS = ["L", "N", "T", "U"];

/** @param {Partial<Rules>} rules */
export const hasSurrender = (rules) => rules.surrender !== "none" || rules.early_surrender !== "none";

/**
 * Returns a button for each move of a table's game. Its key is the first letter of its title that is still free.
 * A move that needs an amount comes first, beside the field for it.
 * @param {{ variant: string }} table
 * @returns {MoveButton[]}
 */
export function moveButtons(table) {
  const taken = new Set(RESERVED_KEYS);
  const buttons = gameOf(table).moves.map(({ name, title, needs }) => {
    const key = title.toUpperCase().match(/[A-Z]/g)?.find((letter) => !taken.has(letter)) ?? "";
    taken.add(key);
    return { action: name, label: title, key, needs };
  });
  return buttons.sort((one, other) => Number(other.needs === "amount") - Number(one.needs === "amount"));
}

/**
 * Returns the buttons that stay on show throughout a round. That leaves out an offer such as insurance, which shows
 * only while it is made, and surrender at a table that has turned it off.
 * @param {{ variant: string, rules: Partial<Rules>, you?: { actions: string[] } | null }} table
 */
export function movesOf(table) {
  const { rules, you } = table;
  const showsSurrender = hasSurrender(rules) || rules.rescue || you?.actions.includes("surrender");
  return moveButtons(table).filter(({ action, needs }) => needs !== "take" && (action !== "surrender" || showsSurrender));
}
