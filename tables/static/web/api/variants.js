// The games and side bets, as `GET /variants` describes them. The browser has no list of its own.

/** @import { MoveInfo, VariantInfo, Variants } from "openapi" */
/** @typedef {{ variant: string }} Table A view of a table, or a table in a list. */

/** @type {Variants} */
let catalog = { results: [], side_bets: [] };

/** @param {Variants} variants The response to `GET /variants`. */
export function setCatalog(variants) {
  catalog = variants;
}

/**
 * @template {{ name: string }} T
 * @param {T[] | undefined} items
 * @param {string} name
 */
const named = (items, name) => items?.find((item) => item.name === name);

/**
 * Turns a name of the API into words. It stands in for a title that the catalog lacks.
 * @param {string} name
 */
export const spelledOut = (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

export const allGames = () => catalog.results;

/** @param {Table} table */
export const isKnownGame = ({ variant }) => Boolean(named(catalog.results, variant));

/**
 * Returns a table's game. One that the server has gained since the catalog was read has little more than a title.
 * @param {Table} table
 * @returns {Omit<VariantInfo, "rules">}
 */
export function gameOf({ variant }) {
  return named(catalog.results, variant) ?? {
    name: variant,
    title: spelledOut(variant),
    description: "",
    motto: "",
    notes: [],
    moves: [],
    bonuses: [],
    player_deals: false,
    has_odds: false,
    fixed_rules: [],
    is_default: false,
    trick_cards: null,
  };
}

/**
 * @param {Table} table
 * @param {string} action
 * @returns {MoveInfo | undefined}
 */
export const moveInfo = (table, action) => named(gameOf(table).moves, action);

/**
 * Tells whether a table of this game may set all of these rules.
 * @param {VariantInfo} game
 * @param {string[]} names
 */
export const canSetRules = (game, names) => names.every((name) => name in game.rules && !game.fixed_rules.includes(name));

/** @param {string} ratio Such as "3:2". */
export const paysText = (ratio) => ratio.replace(":", " to ");

/**
 * Names a bonus and what it pays. All games are searched, since a line of the hand history does not name its game.
 * @param {string} name
 */
export function bonusText(name) {
  const bonus = named(catalog.results.flatMap((game) => game.bonuses), name);
  return bonus ? `${bonus.title} pays ${paysText(bonus.pays)}` : `${spelledOut(name)} bonus`;
}

export const allSideBets = () => catalog.side_bets.map((bet) => bet.name);

/** @param {string} name */
export const sideBetTitle = (name) => named(catalog.side_bets, name)?.title ?? spelledOut(name);

/** @param {string} name */
export const sideBetAbout = (name) => named(catalog.side_bets, name)?.description ?? "";

/**
 * Returns the title of one way to win a side bet.
 * @param {string} name
 * @param {string} line
 */
export const lineText = (name, line) => named(named(catalog.side_bets, name)?.lines, line)?.title ?? spelledOut(line);
