// Deals one hand at a practice table that lasts only for that, so that the server says what is legal and what it is worth.

import { call, get, post, tablePath } from "../api/api.js";
import { money } from "../ui/money.js";

export const BET_CENTS = 10_000;
const BET = money(BET_CENTS);
const UNHURRIED = { turn_seconds: null, bet_seconds: null, idle_rounds: null, pause_seconds: 0 };

/** Resolves to the `hand` and the cards of the `dealer` as a view has them, and the `advice` for the hand. */
export async function dealHand({ cards: [first, second, ...drawn], upCard, holeCard, moves }, { variant, rules }, signal) {
  const table = {
    name: "Trainer",
    variant,
    practice: true,
    players: ["You"],
    rules: { ...rules, ...UNHURRIED, advice: true, min_bet: BET, max_bet: BET },
    script: [first, upCard, second, ...(rules.hole_card ? [holeCard] : []), ...drawn],
  };
  const path = tablePath((await post("/tables", table)).id); // not stopped by leaving, since the id is needed to delete it
  try {
    let view = await post(`${path}/bet`, { amount: BET }, { signal });
    for (const move of moves) view = await post(`${path}/${move}`, { turn: view.turn.id }, { signal });
    return { hand: view.seats[0].hands.at(-1), dealer: view.dealer.cards, advice: await get(`${path}/advice`, { signal }) };
  } finally {
    call("DELETE", path).catch(() => {}); // the server clears it away after a day
  }
}
