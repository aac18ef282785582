// Lists of tournaments: the unfinished ones in the lobby and under Bankroll, and the page of all.

import { get } from "../api/api.js";
import { session } from "../api/session.js";
import { h, isolated, keyedList, onceAtATime, setText } from "../ui/dom.js";
import { cents } from "../ui/money.js";
import { pagedTable } from "../ui/paged-table.js";
import { setTitle } from "../ui/router.js";
import { counted, timeText } from "../ui/words.js";
import { tournamentLink } from "./addresses.js";
import { hostTournament } from "./host-form.js";
import { feeText, kindText, ordinal, statusText } from "./words.js";

/** @import { TournamentView, TournamentViewPage } from "openapi" */

export const LOBBY_TOURNAMENTS = "/tournaments?status=unfinished&limit=6";
export const OWN_TOURNAMENTS = "/tournaments?status=unfinished&mine=true&limit=20";

/** @param {TournamentView} tournament */
function ownPart({ you, status }) {
  if (!you || status === "cancelled") return "";
  return status === "finished" && you.rank ? `you came ${ordinal(you.rank)}` : "you have entered";
}

/** @param {TournamentView} first */
function createTile({ id, invite }) {
  const [name, state, about] = [h("bdi"), h("span"), h("span.muted")];
  /** @param {TournamentView} tournament */
  function update(tournament) {
    const pool = cents(tournament.pool) && `pool ${tournament.pool}`;
    setText(name, tournament.name);
    setText(state, statusText(tournament));
    setText(about, [kindText(tournament), feeText(tournament), pool, counted(tournament.entrants, "entrant"), ownPart(tournament)].filter(Boolean).join(" · "));
  }
  return { element: h("li", {}, h("a.box", { href: tournamentLink(id, invite) }, h("strong", {}, name), state, about)), update };
}

function hostButton() {
  const alert = h("p.error", { role: "alert" });
  /** @type {HTMLElement} */
  const button = h("button", { "data-needs": "open_tables", onclick: () => onceAtATime(button, alert, hostTournament) }, "Host a tournament");
  return [button, alert];
}

export function createLobbyTournaments() {
  const tiles = h("ul.own-tables.tournament-tiles");
  const element = h("section.stack", { "aria-label": "Tournaments" }, h("h2", {}, "Tournaments"), tiles,
    h("div.row", {}, hostButton(), h("a", { href: "#/tournaments" }, "All and past tournaments")));
  return { element, update: keyedList(tiles, (/** @type {TournamentView} */ { id }) => id, createTile) };
}

/**
 * Returns a line that says where a player's fees are, since they count as chips in play.
 * @param {TournamentViewPage} page
 */
export function entriesLine({ results }) {
  const links = results.filter(({ you }) => you).map(({ id, name, entry_fee: fee }) =>
    h("a", { href: tournamentLink(id) }, isolated(name), cents(fee) ? `, for a fee of ${fee}` : ""));
  return links.length > 0 && h("p.row.seated-at", {}, "You have entered", links);
}

/** @param {TournamentView} tournament */
function listRow(tournament) {
  const { id, invite, name, ended_at: end, entrants, pool } = tournament;
  const about = [kindText(tournament), feeText(tournament), ownPart(tournament)].filter(Boolean).join(" · ");
  return h("tr", {},
    h("td", {}, h("a", { href: tournamentLink(id, invite) }, h("bdi", {}, name)), h("div.muted", {}, about)),
    h("td", {}, statusText(tournament), end && h("div.muted", {}, timeText(end))),
    h("td.amount", {}, entrants),
    h("td.amount", {}, pool));
}

/**
 * @param {AbortSignal} signal
 * @param {URLSearchParams} query
 */
export async function tournamentListPage(signal, query) {
  setTitle("Tournaments");
  const isOwn = Boolean(session.username) && query.has("mine");
  /** @type {TournamentViewPage} */
  const page = await get(`/tournaments?limit=25${isOwn ? "&mine=true" : ""}`, { signal });
  const layout = { heads: ["Tournament", "State", "Entrants", "Pool"], row: listRow, more: "Earlier tournaments" };
  const other = isOwn ? h("a", { href: "#/tournaments" }, "Show all") : h("a", { href: "#/tournaments?mine" }, "Show only mine");
  return h("div.page.tournament", {},
    h("div.heading", {}, h("h1", {}, isOwn ? "Your tournaments" : "Tournaments"), h("div.row", {}, hostButton(), session.username && other)),
    h("div.box", {}, page.results.length ? pagedTable(layout, page) : "There are none yet."));
}
