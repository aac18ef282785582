// A player's money, results and account.

import { ensurePlayer, getRefill, setDisplayName, setPassword, signOut } from "./account.js";
import { get } from "../api/api.js";
import { h, reporting } from "../ui/dom.js";
import { luckBox } from "./luck.js";
import { mistakesBox } from "./mistakes.js";
import { signed, tone } from "../ui/money.js";
import { netChart } from "./net-chart.js";
import { createRefillOffer, readRefill } from "./refill.js";
import { setTitle, showPage, tableLink } from "../ui/router.js";
import { session } from "../api/session.js";
import { handHistory, ledger } from "./statements.js";
import { tableTitle } from "./table-title.js";
import { ZONE } from "../ui/times.js";
import { OWN_TOURNAMENTS, entriesLine } from "../tournaments/lists.js";
import { visitList } from "./visits.js";
import { keepAccountBox } from "./ways-in.js";
import { worthChart } from "./worth-chart.js";

const CHARTED_LINES = 200;
const CHARTED_DAYS = 200;

const figure = (label, value, kind = "") => h("div.box", {}, h("dt.muted", {}, label), h("dd", { class: kind }, value));
const thenRefresh = (work) => async () => (await work()) && showPage();

/** The parts that change when hands are graded, which is a few seconds after their round. */
function createGradedParts(signal) {
  const [worth, mistakes] = [h("div", { hidden: true }), h("div", { hidden: true })];
  let reads = 0;
  async function load() {
    const read = ++reads;
    const paths = [`/me/days?limit=${CHARTED_DAYS}&tz=${encodeURIComponent(ZONE)}`, "/me/mistakes?limit=5"];
    const [days, costliest] = await Promise.all(paths.map((path) => get(path, { signal })));
    if (read < reads) return; // a later read has newer figures
    worth.hidden = !days.results.length;
    mistakes.hidden = !costliest.results.length;
    if (!worth.hidden) worth.replaceChildren(worthChart(days.results));
    if (!mistakes.hidden) mistakes.replaceChildren(mistakesBox(costliest.results, signal));
  }
  return { worth, mistakes, load };
}

export async function bankrollPage(signal) {
  setTitle("Bankroll");
  if (!session.username) {
    return h("div.page", {}, h("h1", {}, "Bankroll"), h("p.muted", {}, "Give a name to get a bankroll, or sign in to yours."),
      h("button.primary", { onclick: thenRefresh(() => ensurePlayer()) }, "Get a bankroll"));
  }
  const paths = [
    "/me", `/me/hands?limit=${CHARTED_LINES}`, "/me/hands?limit=25", "/me/ledger?limit=10", "/me/visits?limit=5", OWN_TOURNAMENTS,
  ];
  const graded = createGradedParts(signal);
  // The totals come first: read after the rest, they could count a hand as graded whose mistake the rest had missed.
  const { stats, element: luck } = await luckBox(signal, graded.load);
  const [, offer, me, charted, listed, lines, visits, tournaments] =
    await Promise.all([graded.load(), readRefill({ signal }), ...paths.map((path) => get(path, { signal }))]);
  const hasPlayed = charted.results.length > 0;
  const alert = h("p.error", { role: "alert" });
  const refill = createRefillOffer(() => reporting(alert, thenRefresh(getRefill)));
  refill.show(offer);
  const seats = me.seats.filter((seat) => !seat.practice || seat.tournament);
  return h("div.page", {},
    h("div.heading", {}, h("h1", {}, "Bankroll"),
      h("div.row", {},
        h("a.button.small", { href: "#/limits" }, "Limits and your data"),
        h("button.small", { "data-needs": "rename", onclick: setDisplayName }, "Change name"),
        h("button.small", { onclick: thenRefresh(setPassword) }, session.has_password ? "Change password" : "Set a password"),
        !session.guest && h("a.button.small", { href: "/accounts/" }, "Passkeys and providers"),
        h("button.small", { onclick: thenRefresh(signOut) }, "Sign out"))),
    keepAccountBox(),
    h("dl.figures", {},
      figure("Bankroll", me.bankroll),
      figure("On the tables", me.in_play),
      figure("Net winnings", signed(stats.net), tone(stats.net)),
      figure("Won · lost · pushed", `${stats.won} · ${stats.lost} · ${stats.pushed}`)),
    offer.below && h("p", {}, refill.element),
    alert,
    seats.length > 0 && h("p.row.seated-at", {}, "You sit at", seats.map((seat) => h("a", { href: tableLink(seat.table) }, tableTitle(seat), seat.tournament && ", in a tournament"))),
    entriesLine(tournaments),
    hasPlayed && luck,
    hasPlayed && h("div.charts", {}, graded.worth, netChart(charted.results, stats.net)),
    graded.mistakes,
    visits.results.length > 0 && visitList(visits, signal),
    ledger(lines),
    hasPlayed
      ? handHistory(listed)
      : h("p.box", {}, "You have played no hands yet. ", h("a", { href: "#/" }, "Find a table")));
}
