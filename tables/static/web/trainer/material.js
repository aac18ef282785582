// The counting systems, decks and index plays, as tables/web/trainer_api.py gives them. The browser has none of its own.

import { get, post } from "../api/api.js";
import { Problem } from "../api/problems.js";
import { allGames } from "../api/variants.js";

/** @import { Rules } from "openapi" */
/**
 * A hand to ask about. `size` is its number of cards, and `after` the move that made it, where a chart depends on those.
 * @typedef {{ kind: string, row: string, up_card: string, hole_card?: string, size?: number, after?: string }} Cell
 */
/** @typedef {Cell & { move: string, threshold: number, below: boolean, sentence: string }} Play */
/** @typedef {{ name: string, title: string, tags: Record<string, number>, balanced_in: string[] }} Count */
/** @typedef {{ deck: string[], shows_hole_card: boolean }} Dealing */
/** @typedef {{ counts: Count[], games: Record<string, Dealing>, illustrious_18: Play[], max_pasted_characters: number }} Material */
/** @typedef {{ id?: string, like?: string | null, name: string, variant: string, rules: Rules }} Game A table, or a variant with its usual rules. */

/**
 * @param {AbortSignal} signal
 * @returns {Promise<Material>}
 */
export const loadMaterial = (signal) => get("/trainer", { signal });

/**
 * @param {Material} material
 * @param {string} variant One that has odds.
 */
export const dealingOf = (material, variant) => /** @type {Dealing} */ (material.games[variant]);

export const plainBlackjack = () => /** @type {import("openapi").VariantInfo} */ (allGames().find((game) => game.is_default));

/**
 * @param {string} text
 * @param {AbortSignal} signal
 * @returns {Promise<Play[]>}
 */
export async function parsePlays(text, signal) {
  try {
    return await post("/trainer/indices", { text }, { signal });
  } catch (error) {
    // The parser's message is written for people, and only it can name the line and the fault.
    throw error instanceof Problem && error.reason === "invalid_value" ? new Error(String(error.params.message)) : error;
  }
}
