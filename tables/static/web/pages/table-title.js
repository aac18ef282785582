// What a table is called in a player's own records.

import { isolated } from "../ui/dom.js";
import { isOwnTable } from "../ui/words.js";

/** @param {{ table: string, table_name?: string | null }} line A seat, a hand, a visit or a line of the ledger. */
export function tableTitle({ table, table_name: name }) {
  if (isOwnTable(table)) return "Playing alone";
  return name ? isolated(name) : "A private table";
}
