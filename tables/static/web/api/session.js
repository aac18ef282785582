// Who is signed in. All tabs share the one cookie, so it can change at any time.

import { get, network } from "./api.js";

const tabs = new BroadcastChannel("session");

export const VISITOR = { username: null, display_name: null, has_password: false, guest: false, recovering: false };
export const session = { username: undefined, display_name: null, has_password: false, ban: null, guest: false, recovering: false };
/**
 * "change" for any change; then "elsewhere" if the player is another, and not by anything done on this page, or
 * "deleted" if they have deleted their account in any tab.
 */
export const sessionChanges = new EventTarget();
let changes = 0;

function take(who) {
  if (session.username && who.username === null) sessionStorage.clear(); // it holds their bets and unanswered requests
  Object.assign(session, { ban: null }, who);
  sessionChanges.dispatchEvent(new Event("change"));
}

/** This page has signed in or out, or set a password or a display name. */
export function become(who) {
  changes++;
  take(who);
  tabs.postMessage("changed");
}

function takeDeletion() {
  changes++;
  localStorage.clear();
  take(VISITOR);
  sessionChanges.dispatchEvent(new Event("deleted"));
  checkSession(); // whose answer takes the dead cookie away
}

export function forgetDeletedPlayer() {
  takeDeletion();
  tabs.postMessage("deleted");
}

export async function loadSession(options) {
  const before = changes;
  const who = await get("/sessions/current", options);
  if (changes !== before) return; // the answer is older than what this page has done since
  const isAnother = session.username !== undefined && who.username !== session.username;
  take(who);
  if (isAnother) sessionChanges.dispatchEvent(new Event("elsewhere"));
}

export const checkSession = () => loadSession().catch(() => {}); // the next sign of a change tries again

export function watchSession() {
  tabs.addEventListener("message", ({ data }) => (data === "deleted" ? takeDeletion() : checkSession()));
  network.addEventListener("refused", checkSession);
  document.addEventListener("visibilitychange", () => document.hidden || checkSession());
}
