// The message box: what is awaited, what has happened, and every card for a screen reader.

import { cardName } from "./cards.js";
import { h, setText } from "./dom.js";
import { cents } from "./money.js";
import { actionLabel, nameAt, playerDeals, totalText } from "./words.js";

const LINES_ON_SHOW = 3;
const LINES_SPOKEN = 60;
const LEAVING = {
  idle: "lost the seat for idling",
  removed: "was removed",
  cannot_pay: "could not pay the buy-in",
  cannot_cover: "can no longer cover the bets",
  yielded: "passed the deal on",
};

function outcome(net) {
  if (cents(net) === 0) return "broke even";
  return cents(net) > 0 ? `won ${net}` : `lost ${net.slice(1)}`;
}

function awaitedInRound(view) {
  const { you, turn } = view;
  const seat = view.seats.find((each) => each.seat === you?.seat);
  if (you?.actions.length) {
    const who = view.hot_seat ? `${nameAt(view, you.seat)}, your turn` : "Your turn";
    if (you.actions.includes("insurance")) return `${who}: the dealer shows an ace. Insurance?`;
    const hand = seat ? seat.hands[turn.hand] : view.dealer;
    const which = seat?.hands.length > 1 ? ` on hand ${turn.hand + 1} of ${seat.hands.length}` : "";
    return `${who}: ${totalText(hand)}${which}.`;
  }
  if (seat?.leaving) return "You leave when this round is over.";
  if (seat && !seat.hands.length) return "Wait for the next round.";
  return turn?.seat == null ? "Waiting for answers on insurance." : `Waiting for ${nameAt(view, turn.seat)}.`;
}

function awaitedBetweenRounds(view) {
  const { you } = view;
  const seat = view.seats.find((each) => each.seat === you?.seat);
  if (view.status !== "open") return `This table is ${view.status}.`;
  if (you?.actions.length) return view.hot_seat ? `${seat.player}, place your bet.` : "Place your bet.";
  if (playerDeals(view) && !view.dealer.player) return "Waiting for somebody to deal.";
  if (seat && cents(seat.bet)) return "Your bet is down. Waiting for the deal.";
  if (seat && cents(seat.stake) < cents(view.rules.min_bet)) return "Your stake is below the minimum bet. Add chips.";
  return view.seats.length ? "Waiting for bets." : "Waiting for players.";
}

function awaited(view) {
  const { you } = view;
  if (you?.queue_position) return `You are number ${you.queue_position} in the queue.`;
  if (view.phase !== "betting") return awaitedInRound(view);
  const hasResult = !view.hot_seat && you?.last_result?.round === view.round;
  return (hasResult ? `You ${outcome(you.last_result.net)}. ` : "") + awaitedBetweenRounds(view);
}

function happening(view, event) {
  const name = event.player ?? nameAt(view, event.seat);
  switch (event.type) {
    case "joined": return event.seat === 0 ? `${name} deals.` : `${name} took seat ${event.seat}.`;
    case "queued": return `${name} joined the queue.`;
    case "left": return `${name} ${LEAVING[event.reason] ?? "left"}.`;
    case "top_up": return `${name} added ${event.amount}.`;
    case "bet": return `${name} bet ${event.amount}.`;
    case "bet_returned": return `${name} got ${event.amount} back.`;
    case "move": return event.action === "insurance" ? null : `${name}: ${actionLabel(view, event.action)}.`;
    case "insurance": return `${name} ${cents(event.amount) ? "took" : "declined"} insurance.`;
    case "timeout": return `${name} ran out of time.`;
    case "hand": return event.status === "bust" ? `${name} busted.` : null;
    case "shuffled": return "The cards were shuffled.";
    case "changed": return "The table was changed.";
    case "settled":
      if (event.void) return "The round is void, and the bets went back.";
      return `${event.results.map((result) => `${result.player} ${outcome(result.net)}`).join(", ")}.`;
    default: return null;
  }
}

function cardsAloud(view, event) {
  const [name, total] = [nameAt(view, event.seat), event.total ? `: ${totalText(event)}` : ""];
  if (event.type === "card") return `${name} gets ${cardName(event.card)}${event.card ? total : ""}.`;
  return event.type === "reveal" ? `${name} shows ${event.cards.map(cardName).join(", ")}${total}.` : null;
}

export function createMessages() {
  const headline = h("p.headline", { role: "status" });
  const news = h("p.news");
  const spoken = h("div.unseen", { role: "log", "aria-label": "Play by play" });
  const element = h("div.messages", {}, spoken, headline, news);
  let lines = [];

  function tell(view, events) {
    for (const event of events) {
      const line = happening(view, event);
      if (event.type === "deal") lines = [`Round ${event.round}.`];
      if (line) lines = event.type === "settled" ? [line] : [...lines, line].slice(-LINES_ON_SHOW);
      const aloud = line ?? cardsAloud(view, event);
      if (aloud) spoken.append(h("p", {}, aloud));
    }
    while (spoken.children.length > LINES_SPOKEN) spoken.firstChild.remove();
    setText(news, lines.join(" "));
  }

  function update(view, connected) {
    setText(headline, connected ? awaited(view) : "The connection is lost. Reconnecting…");
    element.classList.toggle("yours", connected && view.you?.actions.length > 0);
  }
  return { element, tell, update };
}
