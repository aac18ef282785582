// Takes a player to their table in a knockout, where the clock is already running. A race waits for a button.

import { sleep, tryOnce } from "../api/api.js";
import { tableLink } from "../ui/router.js";

/** @import { TableSummary, TournamentView } from "openapi" */

const SOON_MS = 5 * 60_000;
const WATCH_MS = 4000;
const HAS_ENTERED = "has entered a knockout";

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

/**
 * Has this tab watch for the player's seat, if they are still in this knockout. Returns whether they are.
 * @param {TournamentView} tournament
 */
export function noteEntry({ format, status, you }) {
  const isIn = format === "knockout" && ["open", "running"].includes(status) && Boolean(you) && you?.status !== "done";
  if (isIn) sessionStorage.setItem(HAS_ENTERED, "yes");
  return isIn;
}

/** @param {TournamentView} tournament */
export const goToSeatIn = (tournament) => noteEntry(tournament) && goOnce(tableToPlayAt(tournament));

/** The lobby, a tournament's page and its tables look for the seat themselves. */
function pageLooksForSeat() {
  const [, kind, id = ""] = location.hash.replace(/\?.*/, "").split("/");
  return !kind || (kind === "tournaments" && id) || (kind === "tables" && sessionStorage.getItem(visitKey(id)));
}

/** Takes an entrant to their table from any other page. It asks the server only while this tab knows of an entry. */
export async function watchForSeat() {
  for (;;) {
    await sleep(WATCH_MS);
    if (!sessionStorage.getItem(HAS_ENTERED) || pageLooksForSeat()) continue;
    const answer = await tryOnce("/tournaments?status=unfinished&mine=true", {});
    if (!answer || answer.response.status >= 429) continue;
    /** @type {TournamentView[]} */
    const entered = (answer.content?.results ?? []).filter(noteEntry);
    if (!entered.length) sessionStorage.removeItem(HAS_ENTERED);
    entered.some(goToSeatIn);
  }
}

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
