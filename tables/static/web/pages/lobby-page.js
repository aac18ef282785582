// The ways to play, then the player's own tables and the public ones, kept fresh.

import { setDisplayName } from "./account.js";
import { get, sleep, tablePath, tryOnce } from "../api/api.js";
import { cardImage } from "../ui/cards.js";
import { h, isolated, keyedList, onceAtATime, setText } from "../ui/dom.js";
import { playNowLink } from "../ui/message-page.js";
import { openPrivateTable } from "../table/private-table.js";
import { createPublicTile, withOwnPlace } from "./public-tile.js";
import { createQueueNews } from "./queue-news.js";
import { setTitle, tableLink } from "../ui/router.js";
import { session, sessionChanges } from "../api/session.js";
import { listedTables, myTables } from "../api/table-lists.js";
import { LOBBY_TOURNAMENTS, createLobbyTournaments } from "../tournaments/lists.js";
import { awaitsSeat, goToSeatAmong, noteEntry } from "../tournaments/seat-call.js";
import { gameName } from "../ui/words.js";

const REFRESH_MS = 4000;

const byId = (table) => table.id;
// Only its owner can reopen a closed table.
const isWorthListing = (table) => table.status !== "closed" || (table.private && table.owned);

function kindOf(table) {
  if (table.tournament) return "Tournament";
  if (table.private) return table.owned ? "Private, and yours to run" : "Private";
  return table.practice ? "Practice" : "Public";
}

function placeAt({ practice, tournament, seat, queue_position: position }) {
  if (position) return `you are number ${position} in the queue`;
  return seat === null || (practice && !tournament) ? "" : "you have a seat";
}

function createOwnRow({ id }) {
  const [name, about] = [h("bdi"), h("span.muted")];
  function update(table) {
    setText(name, table.name);
    const state = table.status === "open" ? `${table.seated} seated` : table.status;
    setText(about, [kindOf(table), gameName(table.variant), state, placeAt(table)].filter(Boolean).join(" · "));
  }
  return { element: h("li", {}, h("a.box", { href: tableLink(id) }, h("strong", {}, name), about)), update };
}

function waysToPlay() {
  const alert = h("p.error", { role: "alert" });
  const friends = h("button", { onclick: () => onceAtATime(friends, alert, openPrivateTable) }, "Play with friends");
  return h("div.ways", {},
    h("div.way.alone", {},
      h("div.stack", {}, playNowLink(), h("p", {}, "Just you and the dealer, with no waiting.")),
      h("div.fan", { "aria-hidden": "true" }, cardImage("AS"), cardImage("KH"))),
    h("div.way", { "data-needs": "open_tables" },
      h("div.stack", {}, friends, h("p.muted", {}, "Open a private table, and send them its link."), alert)));
}

function greeting(signal) {
  const words = h("span");
  const rename = h("button.small", { "data-needs": "rename", onclick: setDisplayName }, "Change name");
  function update() {
    setText(words, session.username ? `You play as ${isolated(session.display_name)}.` : "All you need is a name. It is all play money.");
    rename.hidden = !session.username;
  }
  update();
  sessionChanges.addEventListener("change", update, { signal });
  return h("p.row.muted", {}, words, rename);
}

export async function lobbyPage(signal) {
  const [rows, tiles] = [h("ul.own-tables"), h("div.tiles")];
  const [showOwn, showPublic] = [keyedList(rows, byId, createOwnRow), keyedList(tiles, byId, createPublicTile)];
  const own = h("div.stack", {}, h("h2", {}, "Your tables"), rows);
  const none = h("p.muted", {}, "No public table is open just now.");
  const queueNews = createQueueNews();
  const tournaments = createLobbyTournaments();
  let queuedAt = [];
  let expectsSeat = false;

  async function refresh() {
    const [listed, mine, unfinished] = await Promise.all([listedTables(), session.username ? myTables() : [], get(LOBBY_TOURNAMENTS)]);
    if (signal.aborted) return;
    queuedAt = mine.filter((table) => table.queue_position);
    for (const { id } of queuedAt) tryOnce(tablePath(id), { signal }); // a queue drops whoever stops looking at the table
    queueNews.update(mine);
    showOwn(mine.filter(isWorthListing));
    showPublic(withOwnPlace(listed, mine));
    tournaments.update(unfinished.results);
    expectsSeat = unfinished.results.some(awaitsSeat);
    unfinished.results.forEach(noteEntry);
    goToSeatAmong(mine);
    own.hidden = !rows.children.length;
    none.hidden = tiles.children.length > 0;
  }

  async function keepFresh() {
    for (await sleep(REFRESH_MS); !signal.aborted; await sleep(REFRESH_MS)) {
      if (!document.hidden || queuedAt.length || expectsSeat) await refresh().catch(() => {}); // the last list stays until the server is back
    }
  }

  setTitle("Tables");
  await refresh();
  keepFresh();
  return h("div.page", {},
    h("div.heading", {}, h("h1", {}, "Pull up a chair"), greeting(signal)),
    queueNews.element, waysToPlay(), own, tournaments.element, h("h2", {}, "Public tables"), tiles, none,
    h("p", {}, h("span", { "data-needs": "open_tables" }, h("a", { href: "#/practice" }, "Practise at one keyboard"), " · "), h("a", { href: "/docs" }, "Write a bot")));
}
