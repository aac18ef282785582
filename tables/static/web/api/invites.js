// The invite of a private tournament, with which someone who has not entered it reads it and watches its tables.

/** By table. @type {Map<string, string>} */
const watching = new Map();

/**
 * Returns an address with `invite` in its query, if there is one.
 * @param {string} address
 * @param {string | null | undefined} invite
 */
export const withInvite = (address, invite) =>
  invite ? `${address}${address.includes("?") ? "&" : "?"}invite=${encodeURIComponent(invite)}` : address;

/**
 * @param {string} table
 * @param {string | null} invite
 */
export function watchWith(table, invite) {
  if (invite) watching.set(table, invite);
  else watching.delete(table);
}

/** @param {string} table */
export const inviteToWatch = (table) => watching.get(table);

/**
 * Returns the address for a read at a table.
 * @param {string} table
 * @param {string} address
 */
export const asWatcher = (table, address) => withInvite(address, watching.get(table));
