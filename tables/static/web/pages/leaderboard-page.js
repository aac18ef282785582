// Who has done best. Every choice is in the address, so Back, a reload and a shared link keep it.

import { get } from "../api/api.js";
import { h, isolated } from "../ui/dom.js";
import { pagedTable } from "../ui/paged-table.js";
import { setTitle } from "../ui/router.js";
import { session } from "../api/session.js";
import { seasonLine } from "./season-line.js";
import { changeCell } from "./statements.js";
import { DAY_MS, dateText, momentText } from "../ui/times.js";

const CHOICES = {
  period: { all: "All time", season: "Season", month: "Month", week: "Week", day: "Day" },
  by: { net: "Winnings", hands: "Hands played", win_rate: "Win rate", accuracy: "Accuracy" },
  around: { "": "The top", me: "Around me" },
};
const RATES = {
  win_rate: "Win rate is the share of hands won. It takes 100 hands in the period to be ranked by it.",
  accuracy: "Accuracy is the share of decisions that were the best. It takes 100 hands against the house in the period to be ranked by it.",
};

const isoDate = (instant) => new Date(instant).toISOString().slice(0, 10);
const queryOf = (choices) => new URLSearchParams(Object.entries(choices).filter(([, value]) => value));
const linkTo = (choices, label, isCurrent = false) =>
  h("a", { href: `#/leaderboard?${queryOf(choices)}`, "aria-current": isCurrent && "true" }, label);

/** What the address asks for, with the first choice for whatever it lacks or gets wrong. */
function choicesIn(query, seasons) {
  const pick = (name) => (Object.hasOwn(CHOICES[name], query.get(name)) ? query.get(name) : Object.keys(CHOICES[name])[0]);
  const on = /^\d{4}-\d\d-\d\d$/.test(query.get("on")) && Date.parse(query.get("on"));
  const period = pick("period") === "season" && !seasons.length ? "all" : pick("period");
  const season = period === "season" && seasons.find(({ id }) => String(id) === query.get("season"))?.id;
  return { period, season, on: !["all", "season"].includes(period) && on > 0 ? isoDate(on) : "", by: pick("by"), around: session.username ? pick("around") : "" };
}

function chooser(name, label, choices, leftOut = null) {
  const changed = (value) => ({ ...choices, [name]: value, ...(name === "period" && { on: "", season: "" }) });
  return h("div.chooser", { role: "group", "aria-label": label },
    Object.entries(CHOICES[name]).filter(([value]) => value !== leftOut).map(([value, words]) => linkTo(changed(value), words, value === choices[name])));
}

/** The first instant of the period, and the one after its last. Periods go by UTC, and weeks start on Monday. */
function boundsOf({ period, on }) {
  const day = new Date(on || isoDate(Date.now()));
  if (period === "month") return [0, 1].map((later) => Date.UTC(day.getUTCFullYear(), day.getUTCMonth() + later));
  const start = day - (period === "week" ? (day.getUTCDay() + 6) % 7 : 0) * DAY_MS;
  return [start, start + (period === "week" ? 7 : 1) * DAY_MS];
}

function periodLine(choices) {
  const [start, end] = boundsOf(choices);
  const isRunning = end > Date.now();
  const dates = [...new Set([start, end - DAY_MS].map(dateText))].join(" to ");
  return h("p.row", {},
    h("span", {}, `${dates}, by UTC.`, isRunning && ` It ends on ${momentText(end)}, your time.`),
    linkTo({ ...choices, on: isoDate(start - DAY_MS) }, `The ${choices.period} before`),
    !isRunning && linkTo({ ...choices, on: isoDate(end) }, `The ${choices.period} after`));
}

function board(page, by) {
  const rate = by === "accuracy" ? by : "win_rate";
  const rankCells = new Map();
  function rankCell(rank) {
    const sharing = [...(rankCells.get(rank) ?? []), h("td.rank", {}, rank)];
    rankCells.set(rank, sharing);
    if (sharing.length > 1) for (const cell of sharing.slice(-2)) cell.replaceChildren(`${rank} `, h("span.muted", {}, "tied"));
    return sharing.at(-1);
  }
  function row({ rank, username, display_name: name, hands, net, [rate]: share }) {
    const isMe = username === session.username;
    // Anyone may take any display name, so the username stands under it.
    const who = h("td", {}, isolated(name), isMe && " (you)", name !== username && h("div.muted", {}, username));
    return h(isMe ? "tr.me" : "tr", {}, rankCell(rank), who, h("td.amount", {}, hands),
      h("td.amount", {}, share === null ? "none" : `${(100 * share).toFixed(1)}%`), changeCell(net));
  }
  return pagedTable({ heads: ["Rank", "Player", "Hands", CHOICES.by[rate], "Winnings"], amounts: 3, row, more: "More players" }, page);
}

export async function leaderboardPage(signal, query) {
  setTitle("Leaderboard");
  const { results: seasons } = await get("/seasons?limit=200", { signal });
  const choices = choicesIn(query, seasons);
  const season = choices.period === "season" && (seasons.find(({ id }) => id === choices.season) ?? seasons[0]);
  const page = await get(`/leaderboard?${queryOf(choices)}`, { signal });
  const nobody = h("p", {}, choices.around ? "You are not on this board. " : "Nobody is on this board. ", h("a", { href: "#/" }, "Find a table"));
  return h("div.page.narrow.leaders", {},
    h("h1", {}, "Leaderboard"),
    h("div.row", {}, chooser("period", "Period", choices, !seasons.length && "season"), chooser("by", "Rank by", choices), session.username && chooser("around", "Show", choices)),
    season ? seasonLine(seasons, season, ({ id }, label) => linkTo({ ...choices, season: id }, label)) : choices.period !== "all" && periodLine(choices),
    h("div.box", {}, page.results.length ? board(page, choices.by) : nobody),
    h("p.muted.note", {}, RATES[choices.by], " Only hands against the house count, so free chips and games that a player deals do not. Bots are left out."));
}
