// The choice of a game that has odds, for the drills that deal hands.

import { listedTables } from "../api/table-lists.js";
import { allGames } from "../api/variants.js";
import { hasOdds } from "../ui/words.js";
import { plainBlackjack } from "./material.js";
import { setting } from "./settings.js";
import { familiarTable } from "./strategy.js";

/** @import { VariantInfo } from "openapi" */
/** @import { Game } from "./material.js" */

export const USUAL_GAME = "";

/**
 * @param {VariantInfo} variant
 * @returns {Game}
 */
export const usualGame = ({ name, title, rules }) => ({ name: title, variant: name, rules });

/** @param {Game} game */
const keyOf = ({ id, variant }) => (id ? `table ${id}` : `variant ${variant}`);

/**
 * Offers the blackjack that the player knows, each listed table that has odds, and any game that has odds but no table.
 * @param {AbortSignal} signal
 */
export async function gameSetting(signal) {
  /** @type {[Game | undefined, Game[]]} */
  const [familiar, listed] = await Promise.all([familiarTable(signal), listedTables()]);
  const tables = listed.filter((table) => hasOdds(table) && !table.like);
  const withoutTable = allGames().filter((game) => game.has_odds && !tables.some(({ variant }) => variant === game.name));
  const games = new Map([...tables, ...withoutTable.map(usualGame)].map((game) => [keyOf(game), game]));
  /** @type {[string, string][]} */
  const options = [...games].map(([key, { name }]) => [key, name]);
  const { element, value } = setting("Game", "game", [[USUAL_GAME, "Your usual blackjack"], ...options]);
  element.classList.add("wide");
  return { element, value: () => games.get(value()) ?? familiar ?? usualGame(plainBlackjack()) };
}
