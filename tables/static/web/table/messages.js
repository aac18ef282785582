// The message box: what is awaited, what has happened, and every card for a screen reader.

import { cardName } from "../ui/cards.js";
import { h, isolated, setText } from "../ui/dom.js";
import { bonusText, lineText, sideBetTitle } from "../api/variants.js";
import { headline } from "./headline.js";
import { cents } from "../ui/money.js";
import { nameAt, nameOf } from "../ui/names.js";
import { createOwnNews } from "./own-news.js";
import { betsFromBankroll } from "./seating.js";
import { progressNews } from "../tournaments/table-words.js";
import { actionLabel, boxesText, counted, outcomeText, totalText } from "../ui/words.js";

const LINES_ON_SHOW = 3;
const LINES_SPOKEN = 60;
const LEAVING = {
  idle: "lost the seat for idling",
  removed: "was removed",
  cannot_pay: "could not pay the buy-in",
  cannot_cover: "can no longer cover the bets",
  yielded: "passed the deal on",
};
// Every round has these where bets come straight from the bankroll.
const ROUTINE = ["top_up", "cash_out", "shuffled", "joined"];
const isRoutine = (view, { type, reason }) => betsFromBankroll(view) && (ROUTINE.includes(type) || (type === "left" && reason === "left"));
// The headline tells of the end of a tournament's table.
const isClearingUp = (view, { reason, status }) => Boolean(view.tournament) && [reason, status].includes("closed");

function renaming({ player, display_name: name }) {
  return `${isolated(player)} ${name === player ? "goes by that name again" : `is now called ${isolated(name)}`}.`;
}

function betText({ amount, boxes, side_bets: sideBets }) {
  return `${amount}${boxes > 1 ? ` on ${boxesText(boxes)}` : ""}${sideBets?.length ? ", with side bets" : ""}`;
}

function sideBetWin(name, { side_bet: { name: bet, line, net } }) {
  return line && `${name} won ${net} on ${sideBetTitle(bet)}: ${lineText(bet, line).toLowerCase()}.`;
}

const handOf = (view, { seat, hand }) => view.seats.find((each) => each.seat === seat)?.hands[hand];

const STATUS_NEWS = { open: "The table is open again.", paused: "The table was paused.", closed: "The table was closed." };

/** The event has all of the table's settings, so only those from before tell what has changed. */
function change(before, event) {
  const differs = (key) => JSON.stringify(before[key]) !== JSON.stringify(event[key]);
  if ("maintenance" in event) return `Maintenance ${event.maintenance ? "has begun" : "is over"}.`;
  if (event.deleted) return "The table was deleted.";
  if (event.pause_message) return `Staff have paused this table: ${event.pause_message}`;
  if (differs("status")) return STATUS_NEWS[event.status];
  if (differs("name")) return `The table is now called ${isolated(event.name)}.`;
  if (differs("rules")) return "The table has new rules.";
  return event.pending_rules && differs("pending_rules") ? "New rules apply after this round." : null;
}

function happening(view, event, settings) {
  if (isRoutine(view, event) || isClearingUp(view, event)) return null;
  const name = event.player ? nameOf(view, event) : nameAt(view, event.seat);
  switch (event.type) {
    case "joined": return event.seat === 0 ? `${name} deals.` : `${name} took seat ${event.seat}.`;
    case "queued": return `${name} joined the queue.`;
    case "leaving": return `${name} leaves after this round.`;
    case "left": return `${name} ${LEAVING[event.reason] ?? "left"}.`;
    case "renamed": return renaming(event);
    case "top_up": return `${name} added ${event.amount}.`;
    case "bet": return `${name} bet ${betText(event)}.`;
    case "side_bet": return sideBetWin(name, event);
    case "paid": return event.bonus ? `${name} has a bonus: ${bonusText(event.bonus)}.` : null;
    case "bet_returned": return `${name} got ${event.amount} back.`;
    case "move": return event.action === "insurance" ? null : `${name}: ${actionLabel(view, event.action, handOf(view, event))}.`;
    case "insurance": return `${name} ${cents(event.amount) ? "took" : "declined"} insurance.`;
    case "timeout": return `${name} ran out of time.`;
    case "hand": return event.status === "bust" ? `${name} busted.` : null;
    case "shuffled": return `The cards were shuffled${event.burnt ? `, and ${counted(event.burnt, "card")} put aside` : ""}.`;
    case "changed": return change(settings, event);
    case "settled":
      if (event.void_message) return `Staff voided the round, and the bets went back: ${event.void_message}`;
      if (event.void) return "The round is void, and the bets went back.";
      return `${event.results.map((result) => `${nameOf(view, result)} ${outcomeText(result.net)}`).join(", ")}.`;
    default: return null;
  }
}

/** In place of every name, which the seats show. */
function tally({ round, results }) {
  const count = (sign) => results.filter((result) => Math.sign(cents(result.net)) === sign).length;
  const parts = [[1, "won"], [-1, "lost"], [0, "broke even"]].filter(([sign]) => count(sign));
  return `Round ${round}: ${parts.map(([sign, verb]) => `${count(sign)} ${verb}`).join(", ")}.`;
}

function cardsAloud(view, event) {
  const [name, total] = [nameAt(view, event.seat), event.total ? `: ${totalText(event)}` : ""];
  if (event.type === "card") return `${name} gets ${cardName(event.card)}${event.card ? total : ""}.`;
  return event.type === "reveal" ? `${name} shows ${event.cards.map(cardName).join(", ")}${total}.` : null;
}

export function createMessages() {
  const ownNews = createOwnNews();
  const [happened, awaited] = [h("span.happened"), h("span")];
  const status = h("p.headline", { role: "status" }, happened, " ", awaited);
  const news = h("span");
  const spoken = h("div.unseen", { role: "log", "aria-label": "Play by play" });
  const element = h("div.messages", {}, spoken, status, h("p.news", {}, news));
  let lines = [];
  let settings = null;
  let progress = null;
  const occupants = new Map(); // by seat, since a drop-in table's view has lost them by the time that it tells of a round's end

  function tell(latest, events) {
    ownNews.tell(latest, events);
    for (const event of events) {
      if (event.type === "joined") occupants.set(event.seat, { ...event, hands: [] });
      const view = latest.rules.drop_in ? { ...latest, seats: [...occupants.values()] } : latest;
      const line = event.type === "tournament" ? progressNews(view, progress ?? event.tournament, event.tournament) : happening(view, event, settings ?? latest);
      if (event.type === "tournament") progress = event.tournament;
      if (event.type === "changed") settings = event;
      if (event.type === "deal") lines = [`Round ${event.round}.`];
      if (event.type === "settled") lines = [event.void || event.results.length <= LINES_ON_SHOW ? line : tally(event)];
      else if (line) lines = [...lines, line].slice(-LINES_ON_SHOW);
      const aloud = line ?? cardsAloud(view, event);
      if (aloud) spoken.append(h("p", {}, aloud));
    }
    for (const seat of latest.seats) occupants.set(seat.seat, seat);
    while (spoken.children.length > LINES_SPOKEN) spoken.firstChild.remove();
    settings ??= latest;
    progress ??= latest.tournament;
    if (events.length) showNews();
  }

  /** The oldest lines give way whole, so that no sentence loses its beginning. */
  function showNews() {
    for (let oldest = 0; oldest < lines.length; oldest++) {
      setText(news, lines.slice(oldest).join(" "));
      if (news.offsetHeight <= news.parentNode.offsetHeight) break;
    }
  }

  function update(view, connected, isParentPaused, caption) {
    setText(happened, ownNews.text());
    setText(awaited, connected ? caption || headline(view, isParentPaused) : "The connection is lost. Reconnecting…");
    element.classList.toggle("yours", connected && !caption && view.you?.actions.length > 0);
  }
  return { element, tell, update, ownNews: ownNews.text };
}
