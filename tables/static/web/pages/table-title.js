// What a table is called in a player's own records.

import { tournamentLink } from "../tournaments/addresses.js";
import { h, isolated } from "../ui/dom.js";
import { isOwnTable } from "../ui/words.js";

/** @typedef {{ table: string, table_name?: string | null, tournament?: string }} Line A seat, a hand, a visit or a line of the ledger. */

/** @param {Line} line */
export function tableTitle({ table, table_name: name }) {
  if (isOwnTable(table)) return "Playing alone";
  return name ? isolated(name) : "A private table";
}

/**
 * As `tableTitle`, but a tournament's name is a link to it.
 * @param {Line} line
 */
export const placeOf = (line) => (line.tournament ? h("a", { href: tournamentLink(line.tournament) }, tableTitle(line)) : tableTitle(line));
