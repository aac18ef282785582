// The player's part of each shuffle. The house commits to its own part first, so it cannot choose the cards alone.

import { tablePath, tryChange } from "./api.js";

export const newClientSeed = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * Returns a function to call with each view of a table. It sends a new seed whenever the house has committed to another
 * shoe, since the house could pick its later seeds to suit one that it already knows.
 *
 * The house commits one shoe ahead, so no bet has to wait for this, and a try that fails is left to the next view.
 */
export function createSeedRenewal(signal) {
  let answered = null; // the latest commitment for which a seed has been sent
  return async ({ id, you, shoe, practice, status, rules, tournament }) => {
    if (rules.drop_in) return; // there a seed goes with each bet
    if ((practice && !tournament) || status === "closed" || (you?.seat ?? null) === null || shoe.next_commitment === answered) return;
    answered = shoe.next_commitment;
    const answer = await tryChange("PATCH", tablePath(id), { client_seed: newClientSeed() }, signal);
    if (!answer?.response.ok) answered = null;
  };
}
