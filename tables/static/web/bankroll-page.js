// A player's money, results and account.

import { BASE, get, nextPath, post } from "./api.js";
import { cardImage } from "./cards.js";
import { lineChart } from "./chart.js";
import { h, reporting } from "./dom.js";
import { cents, money, signed, tone } from "./money.js";
import { setTitle, showPage, tableLink } from "./router.js";
import { ensurePlayer, session, setPassword, signOut } from "./session.js";
import { capital, counted } from "./words.js";

const CHARTED_HANDS = 200;
const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "short", timeStyle: "short" });

const figure = (label, value, kind = "") => h("div.box", {}, h("dt.muted", {}, label), h("dd", { class: kind }, value));
const thenRefresh = (work) => async () => (await work()) && showPage();

function netChart(hands, net) {
  // Backwards from today's net, since older hands may lie beyond this page.
  const values = [cents(net)];
  for (const hand of hands) values.unshift(values[0] - cents(hand.net));
  const title = `Net winnings over your last ${counted(hands.length, "hand")}`;
  return h("div.box", {}, h("h2", {}, title), lineChart(values, `${title}: from ${money(values[0])} to ${net}`));
}

function handRow(hand) {
  return h("tr", {},
    h("td.wide", {}, TIME.format(new Date(hand.at))),
    h("td.wide", {}, `${hand.table}, round ${hand.round}`),
    h("td", {}, hand.kind === "insurance" ? "Insurance" : h("div.small-cards", {}, hand.cards.map(cardImage))),
    h("td", {}, hand.kind === "dealing" ? "Dealt" : capital(hand.outcome)),
    h("td.amount", {}, hand.bet),
    h(`td.amount.${tone(hand.net)}`, {}, signed(hand.net)));
}

function history(firstPage, alert) {
  let page = firstPage;
  const rows = h("tbody", {}, page.results.map(handRow));
  async function showMore() {
    more.disabled = true;
    await reporting(alert, async () => {
      page = await get(nextPath(page));
      rows.append(...page.results.map(handRow));
    });
    Object.assign(more, { disabled: false, hidden: !page.next });
  }
  const more = h("button", { hidden: !page.next, onclick: showMore }, "Earlier hands");
  const heads = [["When", ".wide"], ["Table", ".wide"], ["Cards", ""], ["Result", ""], ["Bet", ".amount"], ["Net", ".amount"]];
  return h("div.box", {}, h("h2", {}, "Hand history"),
    h("table", {}, h("thead", {}, h("tr", {}, heads.map(([name, kind]) => h(`th${kind}`, {}, name)))), rows),
    h("div.row", {}, more,
      h("a", { href: `${BASE}/me/hands?format=csv` }, "Hands as CSV"),
      h("a", { href: `${BASE}/me/ledger?format=csv` }, "Ledger as CSV")));
}

export async function bankrollPage() {
  setTitle("Bankroll");
  if (!session.username) {
    return h("div.page", {}, h("h1", {}, "Bankroll"), h("p.muted", {}, "Give a name to get a bankroll, or sign in to yours."),
      h("button.primary", { onclick: thenRefresh(() => ensurePlayer()) }, "Get a bankroll"));
  }
  const [me, stats, charted, listed] = await Promise.all(
    ["/me", "/me/stats", `/me/hands?limit=${CHARTED_HANDS}`, "/me/hands?limit=25"].map(get));
  const alert = h("p.error", { role: "alert" });
  const seats = me.seats.filter((seat) => !seat.practice);
  return h("div.page", {},
    h("div.heading", {}, h("h1", {}, "Bankroll"),
      h("div.row", {},
        h("button.small", { onclick: () => reporting(alert, thenRefresh(() => post("/me/refill"))) }, "Daily refill"),
        h("button.small", { onclick: thenRefresh(setPassword) }, session.has_password ? "Change password" : "Set a password"),
        h("button.small", { onclick: thenRefresh(signOut) }, "Sign out"))),
    alert,
    !session.has_password && h("p.muted", {}, "Only this browser knows you. Set a password to sign in elsewhere."),
    h("dl.figures", {},
      figure("Bankroll", me.bankroll),
      figure("On the tables", me.in_play),
      figure("Net winnings", signed(stats.net), tone(stats.net)),
      figure("Won · lost · pushed", `${stats.won} · ${stats.lost} · ${stats.pushed}`)),
    seats.length > 0 && h("p.row", {}, "You sit at", seats.map(({ table }) => h("a", { href: tableLink(table) }, table))),
    charted.results.length
      ? [netChart(charted.results, stats.net), history(listed, alert)]
      : h("p.box", {}, "You have played no hands yet. ", h("a", { href: "#/" }, "Find a table")));
}
