// The lists of tables.

import { getAll } from "./api.js";

export const originalOf = (table) => table.like ?? table.id;
export const myTables = () => getAll("/tables?mine=true&limit=200");

/** Without their copies, of which there may be thousands. Each has those summed up in `copies`. */
export async function listedTables() {
  const tables = await getAll("/tables?copies=false&limit=200");
  return tables.filter((table) => table.status !== "closed").sort((one, other) => one.name.localeCompare(other.name));
}
