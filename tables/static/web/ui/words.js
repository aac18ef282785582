// What the games call their moves, hands and rules.

import { gameOf } from "../api/games.js";
import { cents } from "./money.js";
import { sideBetsOf } from "../table/side-bets.js";

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "short", timeStyle: "short" });
const hasSurrender = (rules) => rules.surrender !== "none" || rules.early_surrender !== "none";
const MOVES = {
  againstTheHouse: [
    { action: "hit", label: "Hit", key: "H" },
    { action: "stand", label: "Stand", key: "S" },
    { action: "double", label: "Double", key: "D" },
    { action: "split", label: "Split", key: "P" },
    { action: "surrender", label: "Surrender", key: "R", offered: (rules) => hasSurrender(rules) || rules.rescue === true },
  ],
  againstAPlayer: [
    { action: "buy", label: "Buy", key: "B" },
    { action: "hit", label: "Draw", key: "D" },
    { action: "stand", label: "Sit", key: "S" },
  ],
};

export const LIMIT_NAMES = { max_bet: "bet limit", loss_per_day: "daily loss limit", loss_per_week: "weekly loss limit" };

export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const gameName = (variant) => gameOf({ variant }).name;
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const boxesText = (count) => (count === 1 ? "1 box" : `${count} boxes`);
export const playerDeals = (table) => Boolean(gameOf(table).playerDeals);
export const hasOdds = (table) => "advice" in table.rules;
/** Only a doubled hand can be given up with more than two cards. */
export const isRescue = (action, hand) => action === "surrender" && hand?.cards.length > 2;
export const isOwnTable = (id) => /^own--p\d+$/.test(id);
export const tableLabel = (id) => (isOwnTable(id) ? "Playing alone" : id);
export const totalText = ({ total, soft }) => (soft && total < 21 ? `soft ${total}` : `${total}`);
export const timeText = (instant) => TIME.format(new Date(instant));

export function outcomeText(net) {
  if (cents(net) === 0) return "broke even";
  return cents(net) > 0 ? `won ${net}` : `lost ${net.slice(1)}`;
}

/** `covered` is the most that a player who deals can take, where that is known. */
export function limitsText(table, covered) {
  const { min_bet: least, max_bet: most } = table.rules;
  if (covered) return `Bets ${least} to ${covered}, which is all that the dealer's stake covers`;
  return playerDeals(table) ? `Bets from ${least}, as far as the dealer covers` : `Bets ${least} to ${most}`;
}

/** What a hand is called, where its total does not say how good it is. */
export function handName(table, { cards, total }) {
  if (total > 21) return null;
  if (playerDeals(table) && cards.length >= 5) return "Five-card trick";
  return table.rules.charlie && cards.length >= table.rules.charlie ? `${cards.length}-card Charlie` : null;
}

export function movesOf(table) {
  return (playerDeals(table) ? MOVES.againstAPlayer : MOVES.againstTheHouse).filter((move) => move.offered?.(table.rules) ?? true);
}

export function actionLabel(table, action, hand) {
  if (isRescue(action, hand) || (action === "surrender" && !hasSurrender(table.rules))) return "Rescue";
  if (action === "bet") return "Bet placed";
  if (action === "timeout") return "Timed out";
  return movesOf(table).find((move) => move.action === action)?.label ?? capital(action);
}

/** The words on a hand and their colour, or null while there is nothing to say. */
export function verdict(hand) {
  if (hand.outcome === "void") return ["Void", "even"];
  if (hand.status === "bust") return ["Busted!", "bust"];
  const settled = {
    win: ["Winner!", "win"],
    blackjack: ["Winner!", "win"],
    lose: ["Lost", "lost"],
    push: ["Push", "even"],
    surrender: [isRescue(hand.outcome, hand) ? "Rescued" : "Gave up", "lost"],
  };
  return settled[hand.outcome] ?? (hand.status === "blackjack" ? ["Blackjack", "even"] : null);
}

/** What is printed on the felt. */
export function motto(table) {
  const [game, { rules }] = [gameOf(table), table];
  if (playerDeals(table)) return ["BlackJack and five-card trick pay 2 to 1", "Dealer wins ties"];
  if (!rules.blackjack_pays) return [game.name, ""];
  const dealer = rules.dealer_hits_soft_17 ? "Dealer hits soft 17" : "Dealer stands on all 17s";
  const small = [dealer, rules.insurance && "Insurance pays 2 to 1", game.motto].filter(Boolean).join(" · ");
  return [`${game.isUsual ? "" : `${game.name} · `}Blackjack pays ${rules.blackjack_pays.replace(":", " to ")}`, small];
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
  return [!game.isUsual && game.name !== table.name && game.name, ...gameRules(table), seconds && `${seconds} s a turn`].filter(Boolean);
}
