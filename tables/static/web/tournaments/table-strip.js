// The line above a tournament's felt. It also takes the player on when play at the table is over.

import { get, sleep } from "../api/api.js";
import { inviteToWatch, withInvite } from "../api/invites.js";
import { h, setText } from "../ui/dom.js";
import { tableLink } from "../ui/router.js";
import { tournamentLink, tournamentPath } from "./addresses.js";
import { awaitsSeat, goToSeatIn, noteVisit, tableToPlayAt } from "./seat-call.js";
import { handText, seatMarks } from "./table-words.js";

/** @import { TableView, TournamentProgress, TournamentView } from "openapi" */

const LAST_HAND_MS = 4000;
const POLL_MS = 3000;

/**
 * @param {string} table
 * @param {TournamentProgress} progress
 */
export const standingsLink = (table, { id }) => tournamentLink(id, inviteToWatch(table));

/** @param {ReturnType<typeof seatMarks>[number]} mark */
const markElement = ([kind, sign, meaning]) => h(`span.mark.${kind}`, { role: "img", "aria-label": meaning, title: meaning }, sign);

/** The marks on a seat's plate. At any other table it stays empty. */
export function createSeatMarks() {
  const element = h("span.seat-marks");
  let drawn = "";
  /**
   * @param {TableView} view
   * @param {number} seat
   */
  function update({ tournament }, seat) {
    const marks = tournament ? seatMarks(tournament, seat) : [];
    if (drawn !== marks.join()) element.replaceChildren(...marks.map(markElement));
    drawn = marks.join();
  }
  return { element, update };
}

/**
 * @param {AbortSignal} signal
 * @param {string} table
 * @param {TournamentProgress} first
 */
export function createTableStrip(signal, table, first) {
  // Whoever comes to a table that is over, as by Back, has chosen to look at it, and stays.
  let wasPlaying = false;
  /** @type {TournamentView | null} */
  let tournament = null;
  const [hand, link] = [h("strong"), h("a", { href: standingsLink(table, first) }, "Standings")];
  const ownTable = h("a", { hidden: true }, "Go to your table");
  const cut = first.advance > 0 && h("span", {}, markElement(["advancing", "▲", "This mark"]), ` Best ${first.advance === 1 ? "goes" : `${first.advance} go`} on`);
  const button = first.format === "knockout" && h("span.button-key", {}, markElement(["first", "B", "The button"]), " Bets first");
  const element = h("p.tournament-strip", {}, hand, cut, button, link, ownTable);

  async function read() {
    tournament = await get(withInvite(tournamentPath(first.id), inviteToWatch(table)), { signal }).catch(() => tournament);
    const own = tournament && tableToPlayAt(tournament);
    ownTable.hidden = !own || own === table;
    if (own) ownTable.href = tableLink(own);
    return !signal.aborted && tournament !== null && goToSeatIn(tournament);
  }

  /** The tournament's page has the results, and takes whoever is through to their next table when that is ready. */
  async function goOn() {
    await sleep(LAST_HAND_MS);
    if (!signal.aborted && !(await read()) && !signal.aborted) location.hash = standingsLink(table, first);
  }

  /** For an entrant who looks at this table while they wait for their next. */
  async function watchForSeat() {
    while (!signal.aborted && !(await read()) && tournament && awaitsSeat(tournament)) await sleep(POLL_MS);
  }

  /** @param {TableView} view As it is on show, so the last hand has been played out on the felt. */
  function update({ tournament: progress = first, you }) {
    setText(hand, handText(progress));
    // By the view before, since a cancellation and a race's closing time clear the seats at once.
    if (progress.over && wasPlaying) goOn();
    wasPlaying = !progress.over && Boolean(you?.seat);
  }

  noteVisit(table);
  watchForSeat();
  return { element, update };
}
