// What the player can stake at a table, where its view alone does not say so.

import { cents, money } from "../ui/money.js";

/** @import { TableView } from "openapi" */

/** A stream leaves out the bankroll of someone without a seat at a drop-in table, so the page remembers it. */
export function createPurse() {
  /** @type {{ version: number, cents: number } | null} */
  let known = null;

  /**
   * Takes note of a view and of the player's `left` events. Returns whether the bankroll should be read again.
   * @param {TableView} view
   * @param {{ id: number, amount: string }[]} payouts
   */
  function note({ you, version, rules }, payouts) {
    if (!you || !rules.drop_in) return false;
    if (you.bankroll !== null) {
      if (version >= (known?.version ?? 0)) known = { version, cents: cents(you.bankroll) };
      return false;
    }
    if (!known) return true;
    const since = known.version;
    const unseen = payouts.filter(({ id }) => id > since);
    for (const { id, amount } of unseen) known = { version: id, cents: known.cents + cents(amount) };
    return unseen.length > 0;
  }

  /**
   * Returns the view with the bankroll, and without a bet that cannot be placed from this page.
   * @param {TableView} view
   * @returns {TableView}
   */
  function apply(view) {
    const { you, rules } = view;
    if (!you) return view;
    const withoutBet = you.actions.filter((action) => action !== "bet");
    if (view.own_currency) return { ...view, you: { ...you, actions: withoutBet } };
    if (!rules.drop_in || you.seat !== null || !known) return view;
    const canBet = known.cents >= cents(rules.min_bet);
    const most = canBet ? Math.min(cents(you.max_bet), known.cents) : 0;
    return { ...view, you: { ...you, bankroll: money(known.cents), max_bet: money(most), actions: canBet ? you.actions : withoutBet } };
  }
  return { note, apply };
}
