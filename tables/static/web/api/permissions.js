// What an app does not let its users do. The style sheet hides each element whose `data-needs` names one of these.

import { get } from "./api.js";
import { session } from "./session.js";

const PERMISSIONS = ["rename", "open_tables", "pick_game"];

/** @type {unknown} */
let loadedFor = null;
let loading = Promise.resolve();

/** @param {unknown} username */
async function load(username) {
  try {
    /** @type {string[]} */
    const may = (username && (await get("/me", {})).may) || PERMISSIONS;
    if (username === session.username) document.body.dataset.mayNot = PERMISSIONS.filter((name) => !may.includes(name)).join(" ");
  } catch {
    loadedFor = undefined; // the next check of the session tries again, and meanwhile the server refuses what it must
  }
}

/** Reads the permissions, once for each player who signs in. */
export function loadPermissions() {
  if (loadedFor !== session.username) {
    loadedFor = session.username;
    loading = load(loadedFor);
  }
  return loading;
}
