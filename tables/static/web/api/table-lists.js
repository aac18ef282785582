// The lists of tables.

import { getAll } from "./api.js";

export const originalOf = (table) => table.like ?? table.id;
export const myTables = () => getAll("/tables?mine=true&limit=200");

export async function listedTables() {
  const tables = await getAll("/tables?limit=200");
  return tables.filter((table) => table.status !== "closed").sort((one, other) => one.name.localeCompare(other.name));
}
