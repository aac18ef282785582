// One tournament: its terms, what the visitor can do about it, and its standings, kept fresh until it is over.

import { get, sleep } from "../api/api.js";
import { withInvite } from "../api/invites.js";
import { Problem } from "../api/problems.js";
import { createInviteBox } from "../table/invite-box.js";
import { h, setText } from "../ui/dom.js";
import { messagePage } from "../ui/message-page.js";
import { cents } from "../ui/money.js";
import { setTitle } from "../ui/router.js";
import { gameName, gameRules } from "../ui/words.js";
import { createActions } from "./actions.js";
import { tournamentLink, tournamentPath } from "./addresses.js";
import { awaitsSeat, goToSeatIn } from "./seat-call.js";
import { createStandings } from "./standings.js";
import { isOver, kindText, prizesText, statusText, termsList, yourPartText } from "./words.js";

/** @import { TournamentView } from "openapi" */

const REFRESH_MS = 3000;

/** @param {unknown} error */
const isGone = (error) => error instanceof Problem && ["not_found", "invalid"].includes(String(error.code));
const missingPage = () =>
  messagePage("No tournament here", "There is no such tournament, or it is private and takes the whole link from its host.");

/** @param {TournamentView} first */
function createSummary(first) {
  const [name, state, yourPart] = [h("bdi"), h("p.muted"), h("p.your-part", { role: "status" })];
  const [entrants, fee, pool, terms] = [h("dd"), h("dd"), h("dd"), h("ul")];
  const figures = Object.entries({ Entrants: entrants, "Entry fee": fee, "Prize pool": pool })
    .map(([label, value]) => h("div.box", {}, h("dt.muted", {}, label), value));
  const game = [gameName(first.variant), ...gameRules(first)].map((rule) => h("li", {}, rule));

  /** @param {TournamentView} tournament */
  function update(tournament) {
    setTitle(tournament.name);
    setText(name, tournament.name);
    setText(state, `${kindText(tournament)} · ${statusText(tournament)}`);
    setText(yourPart, yourPartText(tournament));
    setText(entrants, tournament.players && tournament.status === "open" ? `${tournament.entrants} of ${tournament.players}` : `${tournament.entrants}`);
    setText(fee, cents(tournament.entry_fee) ? tournament.entry_fee : "Free");
    setText(pool, tournament.pool);
    const sentences = [...termsList(tournament), prizesText(tournament)];
    if (terms.textContent !== sentences.join("")) terms.replaceChildren(...sentences.map((sentence) => h("li", {}, sentence)));
  }
  return {
    head: [h("div", {}, h("h1", {}, name), state), h("dl.figures", {}, figures), yourPart],
    terms: h("section.box.terms", {}, h("h2", {}, "How it is played"), terms, h("ul.tags", { "aria-label": "The game" }, game)),
    update,
  };
}

/**
 * @param {AbortSignal} signal
 * @param {string} id
 * @param {URLSearchParams} query
 */
export async function tournamentPage(signal, id, query) {
  const invite = query.get("invite");
  /** @returns {Promise<TournamentView>} */
  const read = () => get(withInvite(tournamentPath(id), invite), { signal });
  setTitle("Tournaments");
  /** @type {TournamentView} */
  let tournament;
  try {
    tournament = await read();
  } catch (error) {
    if (isGone(error)) return missingPage();
    throw error;
  }
  let reads = 0;
  let showsTheEnd = false;
  const [summary, actions] = [createSummary(tournament), createActions(tournament, invite, refresh)];
  const standings = createStandings(id, invite, signal);
  const inviteBox = createInviteBox((view) => tournamentLink(view.id, view.invite));
  const element = h("div.page.narrow.tournament", {}, summary.head, actions.elements, inviteBox.element, standings.element, summary.terms,
    h("p", {}, h("a", { href: "#/tournaments" }, "All tournaments")));

  /** @param {TournamentView} latest */
  async function show(latest) {
    signal.throwIfAborted();
    tournament = latest;
    summary.update(latest);
    actions.update(latest);
    inviteBox.element.hidden = !latest.invite || isOver(latest);
    inviteBox.update(latest);
    if (goToSeatIn(latest) || (document.hidden && reads > 0)) return;
    await standings.refresh(latest);
    showsTheEnd = isOver(latest);
  }

  async function refresh() {
    if (signal.aborted) return;
    const thisRead = ++reads;
    try {
      const latest = await read();
      if (thisRead === reads) await show(latest);
    } catch (error) {
      // After any other failure, what is on show stays until the server is back.
      if (isGone(error)) element.replaceWith(missingPage());
    }
  }

  const isWorthReading = () => !showsTheEnd && element.isConnected && (!document.hidden || awaitsSeat(tournament));

  async function keepFresh() {
    for (await sleep(REFRESH_MS); !signal.aborted; await sleep(REFRESH_MS)) {
      if (isWorthReading()) await refresh();
    }
  }

  await show(tournament);
  keepFresh();
  document.addEventListener("visibilitychange", () => isWorthReading() && refresh(), { signal });
  return element;
}
