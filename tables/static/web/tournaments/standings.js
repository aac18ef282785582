// A tournament's entrants, a page at a time: a list before the start, then the standings, and at the end the results.

import { get } from "../api/api.js";
import { withInvite } from "../api/invites.js";
import { session } from "../api/session.js";
import { h, isolated, keyedList, onceAtATime, setText } from "../ui/dom.js";
import { cents } from "../ui/money.js";
import { hasNamesakeAmong } from "../ui/names.js";
import { counted } from "../ui/words.js";
import { tournamentPath, watchLink } from "./addresses.js";

/** @import { StandingView, StandingViewPage, TournamentView } from "openapi" */
/** @import { Invite } from "./addresses.js" */

const PAGE_SIZE = 25;
const TITLES = { open: "Entrants", running: "Standings", finished: "Results", cancelled: "Entrants" };

/**
 * @param {TournamentView} tournament
 * @param {StandingView} standing
 */
function progressText({ format, status, hands, stage, final }, standing) {
  if (status === "open") return "";
  if (format === "race") return `${standing.hands} of ${counted(hands, "hand")}`;
  const where = final && standing.stage === stage ? "Final" : `Stage ${standing.stage}`;
  const state = { waiting: "being seated", playing: `${standing.hands} of ${counted(hands, "hand")}`, through: "through", done: "out" };
  return status === "running" ? `${where}, ${state[standing.status]}` : where;
}

/** @param {Invite} invite */
function createRow(invite) {
  const [rank, name, about, chips, prize] = [h("td"), h("div"), h("div.muted"), h("td.amount"), h("span")];
  const watch = h("a", {}, "Watch");
  const last = h("td.amount", {}, watch, prize);
  const element = h("tr", {}, rank, h("td", {}, name, about), chips, last);

  /** @param {{ tournament: TournamentView, standing: StandingView, page: StandingView[] }} line */
  function update({ tournament, standing, page }) {
    const { player, display_name: shownName, table } = standing;
    const isOwn = player === session.username;
    element.classList.toggle("own", isOwn);
    rank.hidden = chips.hidden = last.hidden = tournament.status === "open";
    setText(rank, String(standing.rank));
    setText(name, isolated(shownName) + (isOwn ? " (you)" : ""));
    setText(about, [hasNamesakeAmong(page, standing) && player, progressText(tournament, standing)].filter(Boolean).join(" · "));
    setText(chips, standing.chips);
    setText(prize, cents(standing.prize ?? 0) ? standing.prize : "");
    watch.hidden = !table || standing.status !== "playing" || isOwn;
    watch.ariaLabel = `Watch ${shownName}`;
    if (table) watch.href = watchLink(table, invite);
  }
  return { element, update };
}

/**
 * @param {string} id
 * @param {Invite} invite
 * @param {AbortSignal} signal
 */
export function createStandings(id, invite, signal) {
  /** The cursor of each page from the second to the one on show. @type {string[]} */
  let cursors = [];
  /** @type {string | null} */
  let nextCursor = null;
  /** @type {TournamentView} */
  let tournament;
  let reads = 0;

  const [title, rows, alert] = [h("h2"), h("tbody"), h("p.error", { role: "alert" })];
  const [rankHead, chipsHead, lastHead] = [h("th", {}, "Rank"), h("th.amount", {}, "Chips"), h("th.amount")];
  const table = h("table", {}, h("thead", {}, h("tr", {}, rankHead, h("th", {}, "Player"), chipsHead, lastHead)), rows);
  const nobody = h("p.muted", {}, "Nobody has entered yet.");
  const showRows = keyedList(rows, (/** @type {{ standing: StandingView }} */ line) => line.standing.player, () => createRow(invite));
  /** @param {string[]} to */
  const turnTo = (to) => onceAtATime(pager, alert, () => read(to));
  const previous = h("button", { onclick: () => turnTo(cursors.slice(0, -1)) }, "Previous");
  const next = h("button", { onclick: () => nextCursor && turnTo([...cursors, nextCursor]) }, "Next");
  /** @type {HTMLElement} */
  const pager = h("div.row", {}, previous, next);
  const element = h("section.box.standings", {}, title, table, nobody, pager, alert);

  /**
   * @param {string[]} to
   * @returns {Promise<void>}
   */
  async function read(to) {
    const thisRead = ++reads;
    const query = new URLSearchParams({ limit: String(PAGE_SIZE), ...(to.length > 0 && { cursor: to.at(-1) }) });
    /** @type {StandingViewPage} */
    const { results, next: more } = await get(withInvite(`${tournamentPath(id)}/standings?${query}`, invite), { signal });
    if (thisRead < reads) return;
    if (!results.length && to.length) return read(to.slice(0, -1)); // all who were on this page have moved up or withdrawn
    cursors = to;
    nextCursor = more && new URL(more, location.href).searchParams.get("cursor");
    setText(title, TITLES[tournament.status]);
    setText(lastHead, tournament.status === "finished" ? "Prize" : "Table");
    rankHead.hidden = chipsHead.hidden = lastHead.hidden = tournament.status === "open";
    showRows(results.map((standing) => ({ tournament, standing, page: results })));
    table.hidden = !results.length;
    nobody.hidden = results.length > 0;
    previous.disabled = !cursors.length;
    next.disabled = !nextCursor;
    pager.hidden = previous.disabled && next.disabled;
  }

  /** @param {TournamentView} latest */
  async function refresh(latest) {
    const isNewOrder = latest.status !== tournament?.status || latest.stage !== tournament.stage;
    tournament = latest;
    element.hidden = latest.status === "cancelled";
    if (!element.hidden && (isNewOrder || !pager.ariaBusy)) await read(isNewOrder ? [] : cursors);
  }
  return { element, refresh };
}
