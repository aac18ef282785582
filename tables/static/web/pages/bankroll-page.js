// A player's money, results and account.

import { ensurePlayer, getRefill, setDisplayName, setPassword, signOut } from "./account.js";
import { get } from "../api/api.js";
import { h, reporting } from "../ui/dom.js";
import { luckBox } from "./luck.js";
import { mistakesBox } from "./mistakes.js";
import { signed, tone } from "../ui/money.js";
import { netChart } from "./net-chart.js";
import { setTitle, showPage, tableLink } from "../ui/router.js";
import { session } from "../api/session.js";
import { handHistory, ledger } from "./statements.js";
import { listedTables } from "../api/table-lists.js";
import { ZONE } from "../ui/times.js";
import { visitList } from "./visits.js";
import { keepAccountBox } from "./ways-in.js";
import { tableLabel } from "../ui/words.js";
import { worthChart } from "./worth-chart.js";

const CHARTED_LINES = 200;
const CHARTED_DAYS = 200;

const figure = (label, value, kind = "") => h("div.box", {}, h("dt.muted", {}, label), h("dd", { class: kind }, value));
const thenRefresh = (work) => async () => (await work()) && showPage();

export async function bankrollPage(signal) {
  setTitle("Bankroll");
  if (!session.username) {
    return h("div.page", {}, h("h1", {}, "Bankroll"), h("p.muted", {}, "Give a name to get a bankroll, or sign in to yours."),
      h("button.primary", { onclick: thenRefresh(() => ensurePlayer()) }, "Get a bankroll"));
  }
  const paths = [
    "/me", `/me/hands?limit=${CHARTED_LINES}`, "/me/hands?limit=25", "/me/ledger?limit=10", "/me/visits?limit=5",
    `/me/days?limit=${CHARTED_DAYS}&tz=${encodeURIComponent(ZONE)}`, "/me/mistakes?limit=5",
  ];
  const [{ stats, element: luck }, tables, me, charted, listed, lines, visits, days, mistakes] =
    await Promise.all([luckBox(signal), listedTables(), ...paths.map((path) => get(path, { signal }))]);
  const hasPlayed = charted.results.length > 0;
  const alert = h("p.error", { role: "alert" });
  const seats = me.seats.filter((seat) => !seat.practice);
  return h("div.page", {},
    h("div.heading", {}, h("h1", {}, "Bankroll"),
      h("div.row", {},
        h("button.small", { "data-needs": "refill", onclick: () => reporting(alert, thenRefresh(getRefill)) }, "Daily refill"),
        h("a.button.small", { href: "#/limits" }, "Limits and your data"),
        h("button.small", { "data-needs": "rename", onclick: setDisplayName }, "Change name"),
        h("button.small", { onclick: thenRefresh(setPassword) }, session.has_password ? "Change password" : "Set a password"),
        !session.guest && h("a.button.small", { href: "/accounts/" }, "Passkeys and providers"),
        h("button.small", { onclick: thenRefresh(signOut) }, "Sign out"))),
    alert,
    keepAccountBox(),
    h("dl.figures", {},
      figure("Bankroll", me.bankroll),
      figure("On the tables", me.in_play),
      figure("Net winnings", signed(stats.net), tone(stats.net)),
      figure("Won · lost · pushed", `${stats.won} · ${stats.lost} · ${stats.pushed}`)),
    seats.length > 0 && h("p.row", {}, "You sit at", seats.map(({ table }) => h("a", { href: tableLink(table) }, tableLabel(table)))),
    hasPlayed && luck,
    hasPlayed && h("div.charts", {}, days.results.length > 0 && worthChart(days.results), netChart(charted.results, stats.net)),
    mistakes.results.length > 0 && mistakesBox(mistakes.results, signal),
    visits.results.length > 0 && visitList(visits, signal),
    ledger(lines, tables.filter((table) => table.rules.drop_in).map((table) => table.id)),
    hasPlayed
      ? handHistory(listed)
      : h("p.box", {}, "You have played no hands yet. ", h("a", { href: "#/" }, "Find a table")));
}
