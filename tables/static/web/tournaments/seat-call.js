// Takes a player to their table in a knockout, where the clock is already running. A race waits for a button.

import { tableLink } from "../ui/router.js";

/** @import { TableSummary, TournamentView } from "openapi" */

const SOON_MS = 5 * 60_000;

/** @param {string} table */
const visitKey = (table) => `has been at ${table}`;

/** @param {string} table */
export const noteVisit = (table) => sessionStorage.setItem(visitKey(table), "yes");

/**
 * Only once for each table and tab, so that Back and the lobby's link still lead away from it. Returns whether it went.
 * @param {string | null | undefined} table
 */
function goOnce(table) {
  if (!table || sessionStorage.getItem(visitKey(table))) return false;
  noteVisit(table);
  location.hash = tableLink(table);
  return true;
}

/** @param {TournamentView} tournament */
export const tableToPlayAt = ({ status, you }) => (status === "running" && you?.status === "playing" ? you.table : null);

/** @param {TournamentView} tournament */
export const goToSeatIn = (tournament) => tournament.format === "knockout" && goOnce(tableToPlayAt(tournament));

/** @param {TableSummary[]} mine */
export const goToSeatAmong = (mine) =>
  mine.some(({ id, tournament, status, seat, rules }) => tournament && status === "open" && seat !== null && rules.turn_seconds && goOnce(id));

/**
 * Returns whether a seat could be ready at any moment. A hidden tab then goes on looking, so that it can ring for the turn.
 * @param {TournamentView} tournament
 */
export function awaitsSeat({ format, status, you, players, starts_at: start }) {
  if (format !== "knockout" || !you) return false;
  if (status === "open") return !start || players !== null || Date.parse(start) - Date.now() < SOON_MS;
  return status === "running" && ["waiting", "through"].includes(you.status);
}
