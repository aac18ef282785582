// Amounts are whole cents here, and strings with two places on the wire and on show.

export const cents = (amount) => Math.round(Number(amount) * 100);
export const money = (count) => (count / 100).toFixed(2);
/** The smallest amount at a table. */
export const unitAt = (table) => (table.whole_amounts ? 100 : 1);
/** An amount for a field, without the cents where there can be none. */
export const typedAs = (table, count) => (table.whole_amounts ? String(Math.floor(count / 100)) : money(count));
export const signed = (amount) => (cents(amount) > 0 ? `+${amount}` : amount.replace("-", "−"));
export const tone = (amount) => ["loss", "even", "gain"][Math.sign(cents(amount)) + 1];

/** The cents in what a player typed, or null if it is no amount. Nothing is rounded or guessed. */
export function typedCents(text) {
  return /^(\d{1,10}(\.\d{0,2})?|\.\d{1,2})$/.test(text.trim()) ? cents(text) : null;
}
