// What the games call their moves, hands and rules.

import { gameOf, moveInfo, paysText } from "../api/variants.js";
import { cents } from "./money.js";
import { hasSurrender } from "../table/moves.js";
import { sideBetsOf } from "../table/side-bets.js";

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "short", timeStyle: "short" });
const NUMBERS = { 5: "Five", 6: "Six", 7: "Seven" };

export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const gameName = (variant) => gameOf({ variant }).title;
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const boxesText = (count) => (count === 1 ? "1 box" : `${count} boxes`);
export const playerDeals = (table) => gameOf(table).player_deals;
export const hasOdds = (table) => gameOf(table).has_odds;
/** Only a doubled hand can be given up with more than two cards. */
export const isRescue = (action, hand) => action === "surrender" && hand?.cards.length > 2;
export const isOwnTable = (id) => /^own--p\d+$/.test(id);
export const totalText = ({ total, soft }) => (soft && total < 21 ? `soft ${total}` : `${total}`);
export const timeText = (instant) => TIME.format(new Date(instant));

export function outcomeText(net) {
  if (cents(net) === 0) return "broke even";
  return cents(net) > 0 ? `won ${net}` : `lost ${net.slice(1)}`;
}

export function limitsText(table) {
  const { min_bet: least, max_bet: most } = table.rules;
  return playerDeals(table) ? `Bets from ${least}, as far as the dealer covers` : `Bets ${least} to ${most}`;
}

/** What a hand is called, where its total does not say how good it is. */
export function handName(table, { cards, total }) {
  if (total > 21) return null;
  const trick = gameOf(table).trick_cards;
  if (trick && cards.length >= trick) return `${NUMBERS[trick] ?? trick}-card trick`;
  return table.rules.charlie && cards.length >= table.rules.charlie ? `${cards.length}-card Charlie` : null;
}

export function actionLabel(table, action, hand) {
  if (isRescue(action, hand) || (action === "surrender" && !hasSurrender(table.rules))) return "Rescue";
  if (action === "bet") return "Bet placed";
  if (action === "timeout") return "Timed out";
  return moveInfo(table, action)?.title ?? capital(action);
}

/** The words on a hand and their colour, or null while there is nothing to say. */
export function verdict(hand) {
  if (hand.outcome === "void") return ["Void", "even"];
  if (hand.status === "bust") return ["Busted!", "bust"];
  const settled = {
    win: ["Winner!", "win"],
    blackjack: ["Blackjack!", "natural"],
    lose: ["Lost", "lost"],
    push: [hand.status === "blackjack" ? "Blackjack: push" : "Push", "even"],
    surrender: [isRescue(hand.outcome, hand) ? "Rescued" : "Gave up", "lost"],
  };
  return settled[hand.outcome] ?? (hand.status === "blackjack" ? ["Blackjack!", "natural"] : null);
}

/** As `verdict`, for the dealer's hand. */
export function dealerVerdict({ dealer: { cards, total }, seats, rules, phase, turn }) {
  const hasPushed = seats.some((seat) => seat.hands.some((hand) => hand.outcome === "push"));
  if (total > 21) return hasPushed ? ["Pushes", "even"] : ["Busted!", "bust"];
  if (total === 21 && cards.length === 2 && rules.blackjack_pays) return ["Blackjack", "bust"];
  // Play begins only after the peek, and a natural would have ended the round.
  const hasPeeked = rules.hole_card && phase === "playing" && turn && cards[1] === null && total >= 10;
  return hasPeeked ? ["Peeked: no blackjack", "peeked"] : null;
}

/** What is printed on the felt. */
export function motto(table) {
  const [game, { rules }] = [gameOf(table), table];
  if (!rules.blackjack_pays) return [game.title, game.motto];
  const dealer = rules.dealer_hits_soft_17 ? "Dealer hits soft 17" : "Dealer stands on all 17s";
  const small = [dealer, rules.insurance && "Insurance pays 2 to 1", game.motto].filter(Boolean).join(" · ");
  return [`${game.is_default ? "" : `${game.title} · `}Blackjack pays ${paysText(rules.blackjack_pays)}`, small];
}

/** How the game is played, whatever the clocks. */
export function gameRules(table) {
  const { rules } = table;
  return [
    counted(rules.decks, "deck"),
    playerDeals(table) && "A player deals",
    rules.blackjack_pays && `Pays ${rules.blackjack_pays}`,
    "dealer_hits_soft_17" in rules && (rules.dealer_hits_soft_17 ? "Hits soft 17" : "Stands on 17"),
    rules.hole_card === false && "No hole card",
    rules.face_down && "Face down",
    rules.insurance && "Insurance",
    rules.surrender === "late" && "Surrender",
    { any: "Early surrender", ten: "Early surrender, not against an ace" }[rules.early_surrender],
    rules.rescue && "Rescue",
    rules.boxes > 1 && `Up to ${boxesText(rules.boxes)}`,
    sideBetsOf(rules).length > 0 && counted(sideBetsOf(rules).length, "side bet"),
    rules.for_less && "Double for less",
    rules.charlie && `${rules.charlie}-card Charlie`,
    { "9-11": "Double on 9-11", "10-11": "Double on 10-11", none: "No doubling" }[rules.double_on],
    rules.double_after_split === false && "No double after split",
    rules.max_hands === 1 && "No splitting",
  ].filter(Boolean);
}

export function ruleList(table) {
  const seconds = !table.solo && table.rules.turn_seconds;
  const game = gameOf(table);
  return [table.rules.drop_in && "Drop-in", !game.is_default && game.title !== table.name && game.title, ...gameRules(table), seconds && `${seconds} s a turn`].filter(Boolean);
}
