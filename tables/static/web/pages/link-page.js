// The page of a sign-in link, `#/link/<secret>`. It spends the link for a session, and goes on to the tables.

import { post } from "../api/api.js";
import { Problem } from "../api/problems.js";
import { become, loadSession, session } from "../api/session.js";
import { h, isolated, onceAtATime } from "../ui/dom.js";
import { messagePage } from "../ui/message-page.js";
import { notify } from "../ui/notices.js";
import { setTitle } from "../ui/router.js";

const KEPT = "sign-in link"; // a key in sessionStorage, so that a reload can try again after the network has failed

/** Takes a link's secret out of the address bar and the history. Call it before the router sees the address. */
export function hideLinkSecret() {
  const secret = location.hash.match(/^#\/link\/(\w+)/)?.[1]; // a chat may have added a full stop or a bracket
  if (!secret) return;
  history.replaceState(null, "", "#/link");
  sessionStorage.setItem(KEPT, secret);
}

/**
 * @param {unknown} error
 * @param {string} reason
 * @returns {error is Problem}
 */
const hasReason = (error, reason) => error instanceof Problem && error.reason === reason;

function leave() {
  sessionStorage.removeItem(KEPT);
  location.replace(session.recovering ? "#/bankroll" : "#/");
}

/**
 * @param {{ secret: string, replace?: boolean }} body
 * @param {AbortSignal} signal
 */
async function signIn(body, signal) {
  const send = () => post("/sessions/link", body, { signal });
  // Another tab that signs in at the same moment replaces the CSRF cookie.
  const who = await send().catch(async (error) => {
    if (!hasReason(error, "permission_denied")) throw error;
    await loadSession({ signal });
    return send();
  });
  if (who.username !== session.username) sessionStorage.clear(); // it holds the earlier player's unanswered requests
  become(who);
  notify(`You are playing as ${isolated(who.display_name)}.`);
  leave();
}

/**
 * @param {string} secret
 * @param {unknown} name Whose link it is.
 * @param {AbortSignal} signal
 */
function question(secret, name, signal) {
  const alert = h("p.error", { role: "alert" });
  const replace = () => onceAtATime(buttons, alert, () => signIn({ secret, replace: true }, signal));
  const buttons = h(
    "div.row",
    {},
    h("button.primary", { onclick: replace }, "Switch player"),
    h("button", { onclick: leave }, "Stay as I am"),
  );
  const current = isolated(session.display_name);
  return h(
    "div.page.narrow",
    {},
    h("h1", {}, "Switch player?"),
    h("p", {}, `You are playing as ${current}. This link signs you in as ${isolated(name)} instead.`),
    !session.has_password && h("p.muted", {}, `${current} has no password, so you may not be able to come back to that player.`),
    alert,
    buttons,
  );
}

/** @param {AbortSignal} signal */
export async function linkPage(signal) {
  setTitle("Sign in");
  const secret = sessionStorage.getItem(KEPT);
  if (!secret) return messagePage("This link does not work", "Open the whole link, or ask for a new one.");
  try {
    await signIn({ secret }, signal);
    return h("div.page");
  } catch (error) {
    if (hasReason(error, "link_spent_or_expired")) return messagePage("This link does not work", error.message);
    if (!hasReason(error, "signed_in_as_another")) throw error;
    await loadSession({ signal });
    return question(secret, error.params.display_name, signal);
  }
}
