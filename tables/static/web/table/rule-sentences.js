// A table's rules in whole sentences, for somebody who is new to them.

import { counted, limitsText } from "../ui/words.js";

function doubling({ double_on: totals, double_after_split: afterSplit }) {
  if (totals === "none") return "There is no doubling.";
  const when = totals === "any" ? "on any total" : `on a hard ${totals.replace("-", " to ")}`;
  return `You may double your bet for one last card ${when}, ${afterSplit ? "also" : "but not"} after a split.`;
}

function splitting(rules) {
  if (rules.max_hands === 1) return "There is no splitting.";
  const aces = `Split aces ${rules.hit_split_aces ? "play on" : "get one card each"}${rules.resplit_aces && rules.max_hands > 2 ? ", and may split again" : ""}.`;
  return `Two cards of one ${rules.split_by} may split, up to ${rules.max_hands} hands. ${aces}`;
}

function surrendering({ surrender, early_surrender: early }) {
  if (surrender === "none" && early === "none") return null;
  const when = early === "none" ? "unless the dealer has a blackjack" : early === "ten" ? "except against an ace" : "whatever the dealer then draws";
  return `As your first decision you may surrender and get half your bet back, ${when}.`;
}

function againstTheHouse(rules) {
  return [
    `A win pays 1 to 1. A blackjack, which is 21 on your first two cards, pays ${rules.blackjack_pays.replace(":", " to ")}.`,
    `The dealer draws to 17, and ${rules.dealer_hits_soft_17 ? "hits" : "stands on"} a soft 17.`,
    !rules.hole_card && "The dealer's second card comes after your turn, so a dealer's blackjack takes doubles and splits too.",
    rules.face_down && "The other players do not see your first two cards.",
    doubling(rules),
    rules.rescue && "After a double you may rescue the hand: you give it up, and lose only your opening bet.",
    splitting(rules),
    surrendering(rules),
    rules.insurance && "Against an ace you may insure for half your bet. That pays 2 to 1 if the dealer has a blackjack.",
    rules.for_less && `You may double${rules.insurance ? " or insure" : ""} for less than the full cost.`,
    rules.charlie && `A hand of ${rules.charlie} cards that has not bust wins.`,
    rules.boxes > 1 && `You may bet on up to ${rules.boxes} boxes. Each is a hand of its own, with the same bet.`,
  ];
}

function droppingIn({ bet_seconds: seconds }) {
  return [
    "This is a drop-in table: nobody joins or leaves, and a bet takes a free seat for one round.",
    `The deal comes ${counted(seconds, "second")} after the first bet, or once every seat is taken. Each round has a fresh shoe.`,
  ];
}

export function ruleSentences(table) {
  const { rules } = table;
  return [
    `${limitsText(table)}.`,
    ...(rules.drop_in ? droppingIn(rules) : []),
    ...(rules.blackjack_pays ? againstTheHouse(rules) : []),
    `The shoe holds ${counted(rules.decks, "deck")}.${rules.burn ? ` After a shuffle, ${counted(rules.burn, "card")} ${rules.burn > 1 ? "are" : "is"} put aside unseen.` : ""}`,
    !table.solo && rules.turn_seconds && `You have ${counted(rules.turn_seconds, "second")} for each decision.`,
  ].filter(Boolean);
}
