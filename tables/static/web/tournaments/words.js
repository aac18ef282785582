// A tournament's terms and state, and a player's part in it, in words.

import { cents } from "../ui/money.js";
import { momentText } from "../ui/times.js";
import { counted } from "../ui/words.js";

/** @import { TournamentView, YourEntry } from "openapi" */

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
/** @type {Record<string, string>} */
const SUFFIXES = { one: "st", two: "nd", few: "rd" };

/** @param {number} rank */
export const ordinal = (rank) => `${rank}${SUFFIXES[ORDINALS.select(rank)] ?? "th"}`;
/** @param {TournamentView} tournament */
export const isOver = ({ status }) => status === "finished" || status === "cancelled";
/** @param {TournamentView} tournament */
export const kindText = ({ format, private: isPrivate }) => (isPrivate ? `Private ${format}` : { knockout: "Knockout", race: "Race" }[format]);
/** @param {TournamentView} tournament */
export const feeText = ({ entry_fee: fee }) => (cents(fee) ? `Fee ${fee}` : "Free");

/** @param {TournamentView} tournament */
export function statusText({ status, starts_at: start, ends_at: end, stage, final }) {
  if (status === "open") return start ? `Starts ${momentText(start)}` : "Open for entries";
  if (status !== "running") return { finished: "Finished", cancelled: "Cancelled" }[status];
  if (end) return `Runs until ${momentText(end)}`;
  return final ? "The final is being played" : `Stage ${stage} is being played`;
}

/** @param {TournamentView} tournament */
function startText({ players, starts_at: start, may }) {
  const ways = [players && `when ${players} have entered`, start && `on ${momentText(start)}`].filter(Boolean);
  return `It starts ${ways.join(", or ") || (may.includes("start") ? "when you start it" : "when its host starts it")}.`;
}

/** @param {TournamentView} tournament */
export function termsList(tournament) {
  const { chips, hands, seats, advance, turn_seconds: seconds, ends_at: end, repeat } = tournament;
  const play = end
    ? [
      `Everyone plays ${counted(hands, "hand")} alone, at any time until ${momentText(end)}. The most chips win.`,
      `Each hand that is left unplayed costs ${tournament.min_bet} in chips.`,
    ]
    : [
      `A stage is ${counted(hands, "hand")}, at tables of up to ${seats}. The best ${advance === 1 ? "one goes" : `${advance} go`} on from each table, until the final.`,
      `Bets are made in turn. You have ${counted(seconds, "second")} for each bet and each move.`,
    ];
  return [
    ...(tournament.status === "open" ? [startText(tournament)] : []),
    ...play,
    `Everyone starts with ${chips} in chips, which are apart from the bankroll. Bets are ${tournament.min_bet} to ${tournament.max_bet}.`,
    ...(repeat ? [`There is a new one every ${{ daily: "day", weekly: "week" }[repeat]}.`] : []),
  ];
}

/** @param {TournamentView} tournament */
export function prizesText({ prizes, pool, entry_fee: fee, added }) {
  if (!cents(pool) && !cents(fee)) return "There is no prize money.";
  const shares = prizes.length > 1 ? `The pool is shared: ${prizes.map((share, index) => `${ordinal(index + 1)} ${share}%`).join(", ")}.` : "The winner takes the whole pool.";
  return cents(added) ? `${shares} The house has added ${added} to it.` : shares;
}

/**
 * @param {TournamentView} tournament
 * @param {YourEntry} you
 */
function whileRunning({ format, entrants }, { status, rank, chips }) {
  const place = rank ? ` You are ${ordinal(rank)} of ${entrants} for now.` : "";
  if (status === "waiting") return "Your table is being made ready.";
  if (status === "through") return "You are through. The next stage starts when every table has ended.";
  if (status === "playing") return `Your table is ready, and you have ${chips} in chips.${place}`;
  return `${format === "race" ? `Your race is over, with ${chips} in chips.` : "You have no more hands to play."}${place}`;
}

/** @param {TournamentView} tournament */
export function yourPartText(tournament) {
  const { you, status, entrants, format } = tournament;
  if (status === "cancelled") return `This tournament was cancelled.${cents(tournament.entry_fee) ? " All fees go back." : ""}`;
  if (!you) return "";
  if (status === "open") {
    return `You have entered. ${format === "race" ? "Come back to play once it has started." : "Keep this page or the lobby open, and you are taken to your table."}`;
  }
  if (status === "running" || !you.rank) return whileRunning(tournament, you);
  return `You came ${ordinal(you.rank)} of ${entrants}${cents(you.prize ?? 0) ? `, and won ${you.prize}` : ""}.`;
}
