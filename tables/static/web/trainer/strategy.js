// The cells of the strategy chart and its moves, in words, and the game whose chart suits a player.

import { get, tablePath } from "../api/api.js";
import { isolated } from "../ui/dom.js";
import { allGames, gameOf } from "../api/variants.js";
import { money } from "../ui/money.js";
import { capital, gameRules, hasOdds, isRescue } from "../ui/words.js";

const DOINGS = {
  hit: "hitting",
  stand: "standing",
  double: "doubling",
  split: "splitting",
  surrender: "surrendering",
  rescue: "rescuing",
  insurance: "taking insurance",
  no_insurance: "declining insurance",
};

export const MOVE_LETTERS = { H: "hit", S: "stand", D: "double", P: "split", R: "surrender" };

export const doing = (move) => DOINGS[move] ?? move;
export const rankText = (rank) => (rank === "T" ? "10" : rank);
export const upCardText = (rank) => ({ A: "an ace", 8: "an 8" })[rank] ?? `a ${rankText(rank)}`;
export const gameText = (table) => `${table.solo ? "your own table" : isolated(table.name)} (${gameRules(table).join(", ").toLowerCase()})`;
export const cellKey = (cell) => [cell.kind, cell.row, cell.up_card, cell.hole_card, cell.size, cell.after].join(" ");

export function cellText({ kind, row, up_card: upCard }) {
  if (kind === "insurance") return "Insurance against an ace";
  const hand = kind === "pairs" ? `A pair of ${row === "A" ? "ace" : rankText(row)}s` : `${capital(kind)} ${row}`;
  return `${hand} against ${upCardText(upCard)}`;
}

/** The move that a request makes, as the review names it. */
export const moveOf = (action, { take }) => (take === false ? "no_insurance" : action);

/** The best move, and the cents by which `played` is worth less, from the advice for that turn. */
export function priceOf(played, { ev }, bet) {
  const values = "insurance" in ev ? { no_insurance: 0, ...ev } : ev;
  const best = Object.keys(values).reduce((one, other) => (values[other] > values[one] ? other : one), played);
  return { played, best, cost: Math.round((values[best] - values[played]) * bet) };
}

/** `hand` is the one that the move was for, where that is known. */
export function priceText({ cost, ...moves }, hand) {
  const [played, best] = [moves.played, moves.best].map((move) => (isRescue(move, hand) ? "rescue" : move));
  if (best === played && cost) return `${capital(doing(played))} was best, but doing it for less cost ${money(cost)} on average.`;
  if (best === played) return `${capital(doing(played))} was the best move.`;
  return `${capital(doing(played))} cost ${cost ? money(cost) : "less than a cent"} on average. ${capital(doing(best))} was best.`;
}

/** Whether a mistake is one by this chart too. The list has those of every game, and what is best in one may be wrong in another. */
export function fitsChart({ kind, row, up_card: upCard, played, best }, chart) {
  if (played === best) return false; // the right move, for too little
  if (kind === "insurance") return best === "no_insurance";
  const moves = [...(chart[kind]?.[row]?.[upCard] ?? "")].map((letter) => MOVE_LETTERS[letter]);
  return moves.includes(best) && !moves.slice(0, moves.indexOf(best)).includes(played);
}

const isPlain = (table) => hasOdds(table) && gameOf(table).is_default;

async function plainListedTable(status, signal) {
  const variant = allGames().find((game) => game.is_default).name;
  return (await get(`/tables?${new URLSearchParams({ variant, status, limit: 1 })}`, { signal })).results.find(isPlain);
}

/** The table of the player's latest visit, if it plays plain blackjack, or else a public one that does. Undefined if there is none. */
export async function familiarTable(signal) {
  const [visit] = (await get("/me/visits?limit=1", { signal })).results;
  const latest = visit && (await get(tablePath(visit.table), { signal }).catch(() => null)); // it may be gone, or private
  if (latest && isPlain(latest)) return latest;
  return (await plainListedTable("open", signal)) ?? plainListedTable("paused", signal);
}
