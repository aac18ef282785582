// Where a tournament is, in the API and on this site.

import { tablePath } from "../api/api.js";
import { withInvite } from "../api/invites.js";

/** @typedef {string | null | undefined} Invite */

/** @param {string} id */
export const tournamentPath = (id) => `/tournaments/${encodeURIComponent(id)}`;

/**
 * @param {string} id
 * @param {Invite} [invite]
 */
export const tournamentLink = (id, invite) => withInvite(`#${tournamentPath(id)}`, invite);

/**
 * The link's parameter is not `invite`, since a table's link with that asks for a seat.
 * @param {string} table
 * @param {Invite} invite
 */
export const watchLink = (table, invite) => `#${tablePath(table)}${invite ? `?watch=${encodeURIComponent(invite)}` : ""}`;
