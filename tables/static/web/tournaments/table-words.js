// What a tournament's table says of its progress, of each seat, and of whose bet it is.

import { isolated } from "../ui/dom.js";
import { cents } from "../ui/money.js";
import { nameAt } from "../ui/names.js";

/** @import { TableView, TournamentProgress } from "openapi" */

const LIST = new Intl.ListFormat("en-GB");

/**
 * @param {TableView} view
 * @param {number[]} seats
 */
const namesAt = (view, seats) => LIST.format(seats.map((seat) => nameAt(view, seat)));

/**
 * Returns whether a seat is dealt no hand: it is out, or others are playing off a tie.
 * @param {TournamentProgress} progress
 * @param {number} seat
 */
export const sitsOut = ({ out, playoff }, seat) => (playoff.length ? !playoff.includes(seat) : out.includes(seat));

/** @param {TournamentProgress} progress */
export function handText({ hand, hands, over, playoff_hand: playoffHand }) {
  if (over) return "Play is over";
  return playoffHand ? `Play-off, hand ${playoffHand}` : `Hand ${hand} of ${hands}`;
}

/**
 * Returns a seat's marks, each as a style, a sign and what that means.
 * @param {TournamentProgress} progress
 * @param {number} seat
 * @returns {[kind: string, sign: string, meaning: string][]}
 */
export function seatMarks({ format, over, button, advancing, playoff, out }, seat) {
  /** @type {ReturnType<typeof seatMarks>} */
  const marks = format === "knockout" && !over && button === seat ? [["first", "B", "Has the button"]] : [];
  if (advancing.includes(seat)) marks.push(["advancing", "▲", over || playoff.length ? "Goes on" : "Would go on"]);
  else if (playoff.includes(seat)) marks.push(["tied", "Tie", "In the play-off"]);
  else if (out.includes(seat)) marks.push(["out", "Out", "Out"]);
  return marks;
}

/**
 * @param {TableView} view
 * @param {TournamentProgress} progress
 */
function endText(view, { format, advance, advancing }) {
  const seat = view.you?.seat ?? null;
  if (format === "race") return seat === null ? "This race is over." : "Your race is over.";
  if (!advance) return "The final is over.";
  if (seat === null) return "Play at this table is over.";
  return advancing.includes(seat) ? "You are through to the next stage." : "You do not go on.";
}

/**
 * Returns what the table waits for between hands, or null where it is the same as at any table.
 * @param {TableView} view
 */
export function betweenHands(view) {
  const { tournament, you, turn } = view;
  if (!tournament) return null;
  if (tournament.over) return endText(view, tournament);
  if (view.status !== "open" || view.maintenance || you?.actions.length || !turn?.seat) return null;
  const own = view.seats.find(({ seat }) => seat === you?.seat);
  return `${cents(own?.bet ?? 0) ? "Your bet is down. " : sittingOutText(view)}Waiting for ${nameAt(view, turn.seat)} to bet.`;
}

/**
 * Returns why the player is dealt no hand, as the start of a headline.
 * @param {TableView} view
 */
export function sittingOutText({ tournament, you }) {
  if (!tournament || !you?.seat || !sitsOut(tournament, you.seat)) return "";
  if (tournament.advancing.includes(you.seat) && tournament.playoff.length) return "You are through. ";
  return tournament.playoff.length ? "You do not go on. " : "You cannot cover a bet. ";
}

/**
 * Returns a line for the event `tournament`, or null if only the hand and the button have moved on.
 * @param {TableView} view
 * @param {TournamentProgress} before
 * @param {TournamentProgress} after
 */
export function progressNews(view, before, after) {
  if (after.over && after.advancing.length) return `Going on: ${namesAt(view, after.advancing)}.`;
  if (after.playoff_hand > before.playoff_hand) return `${namesAt(view, after.playoff)} are tied, and play one hand with fresh stacks.`;
  const newlyOut = view.seats.filter(({ seat }) => after.out.includes(seat) && !before.out.includes(seat));
  return newlyOut.map(({ display_name: name }) => `${isolated(name)} is out.`).join(" ") || null;
}
