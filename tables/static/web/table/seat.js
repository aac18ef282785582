// One seat on the felt. It is updated in place, so that only new cards move.

import { createBettingBox, createSpots } from "./betting-box.js";
import { layCards } from "../ui/cards.js";
import { chipStack } from "../ui/chips.js";
import { h, isolated, setChildren, setText } from "../ui/dom.js";
import { bonusText } from "../api/variants.js";
import { cents, money, signed, tone } from "../ui/money.js";
import { hasNamesake } from "../ui/names.js";
import { betsFromBankroll, fundsOf, showsClock } from "./seating.js";
import { createSeatMarks } from "../tournaments/table-strip.js";
import { createWager } from "./wager.js";
import { actionLabel, boxesText, handName, totalText, verdict } from "../ui/words.js";

function extraText({ bonus, free }) {
  if (bonus) return bonusText(bonus);
  return cents(free ?? 0) ? `Free chip ${free}` : "";
}

export function createHand() {
  const cards = h("div.cards");
  const total = h("span.total");
  const badge = h("span.badge");
  const extra = h("span.extra");
  const wager = createWager();
  const element = h("div.hand", { role: "group" }, h("div.marks", {}, total, badge, extra), cards);

  function update(hand, { label, active, words, name }) {
    element.ariaLabel = label;
    element.classList.toggle("long", hand.cards.length > 3);
    element.ariaCurrent = active ? "true" : null;
    element.style.setProperty("--cards", Math.max(2, hand.cards.length));
    if (hand.bet) {
      wager.update(hand);
      if (!wager.element.parentNode) element.append(wager.element);
    }
    setText(total, name ?? (hand.total ? totalText(hand) : ""));
    setText(badge, words?.[0] ?? "");
    setText(extra, extraText(hand));
    badge.className = `badge ${words?.[1] ?? ""}`;
    return layCards(cards, hand.cards);
  }
  return { element, update };
}

export const createCountdown = () => h("span.countdown", { role: "timer", "aria-label": "Time left", hidden: true });

function isAwaited(view, seat) {
  if (view.turn?.seat !== null) return view.turn?.seat === seat.seat;
  return seat.hands.length > 0 && seat.insurance === null; // insurance is asked of everyone at once
}

function fundsLabel(view) {
  if (view.tournament) return "Chips ";
  return betsFromBankroll(view) ? "Bankroll " : "Stake ";
}

const isInsured = (seat) => cents(seat.insurance ?? 0) > 0;

function lastAction(view, seat) {
  if (seat.leaving) return "Leaving";
  if (seat.last_action === "insurance") return isInsured(seat) ? "Insured" : "No insurance";
  const givenUp = seat.hands.findLast((hand) => hand.status === "surrendered");
  return seat.last_action ? actionLabel(view, seat.last_action, givenUp) : "";
}

/** What a bet that awaits the deal is made of. */
function spreadText(view, seat) {
  if (view.phase !== "betting" || !cents(seat.bet)) return "";
  return [seat.boxes > 1 && boxesText(seat.boxes), seat.side_bets.length > 0 && "with side bets"].filter(Boolean).join(" ");
}

/** The side bets of the hands on show. A bet on the next round takes their place in the view, so `earlier` stands in. */
function dealtSideBets(view, seat, earlier) {
  if (!seat.hands.length) return [];
  if (view.phase !== "betting" || seat.side_bets.some((each) => each.net !== null)) return seat.side_bets;
  const result = !view.hot_seat && view.you?.seat === seat.seat && view.you.last_result;
  return result?.round === view.round ? result.side_bets : earlier.filter((each) => each.net !== null);
}

export function createSeat(number) {
  const row = h("div.hands");
  const [name, username, purse, stake, bet, net, last, chips] = ["name", "username", "muted", "stake", "bet", "net", "last", "stack-of-chips"]
    .map((part) => h(`span.${part}`));
  const spread = h("span.spread");
  const countdown = createCountdown();
  const marks = createSeatMarks();
  const insurance = createSpots();
  insurance.element.className = "insured";
  const betLine = h("div.line", {}, h("span.muted", {}, "Bet "), chips, bet);
  const netLabel = h("span.muted");
  const netLine = h("div.line", {}, netLabel, net);
  const element = h("section.seat", { "data-seat": number }, row, insurance.element,
    h("div.plate", {},
      countdown,
      h("div.title", {}, h("span.number", {}, number), name, marks.element),
      username,
      h("div.line", {}, purse, stake),
      betLine,
      netLine,
      spread,
      h("div.line", {}, last)));
  let [hands, boxes, sideBets] = [[], [], []];
  let round = null;

  function layOut(view, seat) {
    if (round !== view.round) [hands, boxes, sideBets] = [[], [], []];
    round = view.round;
    // A split moves the later boxes' hands along, and they keep their cards.
    const kept = [...hands];
    hands = seat.hands.map(({ box }) => {
      const index = kept.findIndex((hand) => hand.box === box);
      return index < 0 ? { ...createHand(), box } : kept.splice(index, 1)[0];
    });
    sideBets = dealtSideBets(view, seat, sideBets);
    boxes = [...new Set(hands.map((hand) => hand.box))].map((box) => boxes[box] ?? createBettingBox());
    boxes.forEach((each, box) => each.update(box,
      hands.filter((hand) => hand.box === box).map((hand) => hand.element), sideBets.filter((side) => side.box === box)));
    insurance.update("Insurance", isInsured(seat) && hands.length ? [{ title: "Insurance", bet: seat.insurance, net: seat.insurance_net }] : []);
    element.style.setProperty("--hands", Math.max(1, hands.length));
    setChildren(row, boxes.map((box) => box.element));
    element.classList.toggle("boxed", boxes.length > 1 || sideBets.length > 0);
  }

  function update(view, seat) {
    layOut(view, seat);
    const acting = isAwaited(view, seat);
    const mine = view.you?.seat === number;
    element.ariaLabel = `Seat ${number}, ${seat.display_name}${mine && !view.hot_seat ? " (you)" : ""}`;
    element.classList.toggle("acting", acting || (mine && view.hot_seat && view.you.actions.length > 0));
    element.classList.toggle("mine", mine && (!view.hot_seat || view.phase !== "betting" || view.seats.length === 1));
    element.classList.toggle("split", hands.length > 1);
    element.classList.toggle("wide", hands.length > 3);
    countdown.hidden = !(acting && showsClock(view));
    setText(name, isolated(seat.display_name) + (seat.bot ? " (bot)" : ""));
    name.title = seat.display_name === seat.player ? seat.player : `${isolated(seat.display_name)} (${seat.player})`;
    marks.update(view, number);
    setText(username, hasNamesake(view, seat) ? seat.player : "");
    const showsFunds = !betsFromBankroll(view) || (mine && !view.own_currency); // a bankroll is known only to its owner
    setText(purse, showsFunds ? fundsLabel(view) : "");
    setText(stake, showsFunds ? money(fundsOf(view, seat)) : "");
    if (bet.textContent !== seat.bet) chips.replaceChildren(...chipStack(cents(seat.bet)));
    setText(bet, seat.bet);
    chips.dataset.bet = view.phase === "betting" ? seat.bet : "0"; // after the deal, the chips lie with the hands
    setText(spread, spreadText(view, seat));
    setText(last, lastAction(view, seat));
    const paid = [...[...seat.hands, ...sideBets].map((wager) => wager.net), seat.insurance_net].filter((amount) => amount !== null);
    const sum = paid.reduce((total, amount) => total + cents(amount), 0);
    setText(net, paid.length ? signed(money(sum)) : "");
    setText(netLabel, view.phase === "betting" ? "Round " : "So far ");
    netLine.hidden = !paid.length;
    betLine.hidden = paid.length > 0 && !cents(seat.bet);
    net.className = `net ${tone(money(sum))}`;
    return seat.hands.flatMap((hand, index) => hands[index].update(hand, {
      label: `Hand ${index + 1}, ${boxes.length > 1 ? `box ${hand.box + 1}, ` : ""}bet ${hand.bet}`,
      active: view.turn?.seat === number && view.turn.hand === index,
      words: verdict(hand),
      name: handName(view, hand),
    }));
  }
  return { element, update };
}
