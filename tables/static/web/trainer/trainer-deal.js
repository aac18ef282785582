// Deals one hand at a practice table that lasts only for that, so that the server says what is legal and what it is worth.

import { call, get, post, tablePath } from "../api/api.js";
import { money } from "../ui/money.js";

export const BET_CENTS = 10_000;
const BET = money(BET_CENTS);
const UNHURRIED = { turn_seconds: null, bet_seconds: null, idle_rounds: null, pause_seconds: 0 };

/** Resolves to the `hand` as a view has it, and the `advice` for it. */
export async function dealHand({ cards: [first, second, ...drawn], upCard, holeCard }, rules, signal) {
  const table = {
    name: "Trainer",
    practice: true,
    players: ["You"],
    rules: { ...rules, ...UNHURRIED, advice: true, min_bet: BET, max_bet: BET },
    script: [first, upCard, second, ...(rules.hole_card ? [holeCard] : []), ...drawn],
  };
  const path = tablePath((await post("/tables", table)).id); // not stopped by leaving, since the id is needed to delete it
  try {
    let view = await post(`${path}/bet`, { amount: BET }, { signal });
    if (drawn.length) view = await post(`${path}/hit`, { turn: view.turn.id }, { signal });
    return { hand: view.seats[0].hands[0], advice: await get(`${path}/advice`, { signal }) };
  } finally {
    call("DELETE", path).catch(() => {}); // the server clears it away after a day
  }
}
