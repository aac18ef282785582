// What a player does with their account: signing in and out, a password, a display name, the refill.

import { call, post } from "../api/api.js";
import { ask, closeDialogs } from "../ui/dialog.js";
import { field, h } from "../ui/dom.js";
import { clearNotice, notify } from "../ui/notices.js";
import { VISITOR, become, loadSession, session, sessionChanges } from "../api/session.js";
import { site } from "./service.js";
import { otherWaysIn } from "./ways-in.js";

const USERNAME_FIELD = { name: "username", required: true, maxlength: 32, autocomplete: "username", autocapitalize: "none" };
// No maxlength, which would count an emoji twice.
const DISPLAY_NAME_FIELD = { name: "display_name", autocomplete: "nickname", dir: "auto" };

let wasSignedOut = false;
sessionChanges.addEventListener("change", () => (wasSignedOut &&= !session.username));
sessionChanges.addEventListener("elsewhere", () => (wasSignedOut = !session.username));

const passwordField = (label, name, autocomplete) =>
  field(label, { name, autocomplete, type: "password", required: true, maxlength: 128 });

/** Asks the server, since a new session would take the place of one that another tab has made. */
async function isSignedIn(options) {
  await loadSession(options);
  return session.username !== null;
}

function enter(who) {
  become(who);
  clearNotice();
}

/** The server makes the username. Every step can be repeated, also after a reload, and still gives the one player. */
async function signUp(name, options) {
  if (!name) throw new Error("Give a name.");
  const kept = `token of ${name}`; // in sessionStorage until the cookie takes its place: losing it would lose the player
  if (await isSignedIn(options)) return sessionStorage.removeItem(kept);
  if (!sessionStorage.getItem(kept)) sessionStorage.setItem(kept, (await post("/players", { display_name: name }, { ...options, creates: true })).token);
  const headers = { Authorization: `Bearer ${sessionStorage.getItem(kept)}` };
  const who = await post("/sessions", {}, { ...options, headers }).catch((error) => {
    if (error.code === "not_authenticated") sessionStorage.removeItem(kept);
    throw error;
  });
  sessionStorage.removeItem(kept);
  // Only now that the cookie has arrived can the token go. If this fails, the session works all the same.
  await call("DELETE", "/sessions/current/token", undefined, options).catch(() => {});
  enter(who);
}

/**
 * Resolves to whether somebody is signed in, after asking a visitor for a name.
 * @param {{ suggestion?: string, welcome?: string | null, signal?: AbortSignal }} [options]
 */
export async function ensurePlayer({ suggestion = "", welcome = null, signal } = {}) {
  if (session.username || (await isSignedIn({ signal }))) return true;
  if (session.ban) {
    // A new name would replace the cookie, which is all that a guest has to come back with.
    notify("You cannot play until your ban ends.");
    return false;
  }
  if (site.latest?.open_registration === false) return signIn();
  let signingIn = false;
  function signInInstead() {
    closeDialogs();
    signingIn = signIn();
  }
  const isNew = await ask({
    title: "What shall we call you?",
    content: [
      wasSignedOut ? h("p", {}, "You were signed out. Sign in again below, or give a name to start anew.") : welcome && h("p", {}, welcome),
      field("Your name", { ...DISPLAY_NAME_FIELD, required: true, value: suggestion }),
      h("p.muted", {}, "That is all it takes. You get a bankroll of play money, and this browser remembers you."),
      h("p.muted", {}, "Played here before? ", h("button.small", { type: "button", onclick: signInInstead }, "Use my password")),
      otherWaysIn(),
    ],
    confirm: "Play",
    submit: (values, options) => signUp(values.get("display_name").trim(), options),
  });
  return isNew || signingIn;
}

export function signIn() {
  const code = field("Code", { name: "code", autocomplete: "one-time-code", inputmode: "numeric" });
  code.hidden = true;
  return ask({
    title: "Sign in",
    content: [otherWaysIn(), field("Your name for signing in", { ...USERNAME_FIELD, autofocus: true }), passwordField("Password", "password", "current-password"), code],
    confirm: "Sign in",
    async submit(values, options) {
      const credentials = { username: values.get("username"), password: values.get("password") };
      if (values.get("code").trim()) credentials.code = values.get("code");
      try {
        if (!(await isSignedIn(options))) enter(await post("/sessions", credentials, options));
      } catch (error) {
        if (error.reason === "second_factor_missing") {
          code.hidden = false;
          code.lastChild.focus();
        }
        throw error;
      }
    },
  });
}

export function setPassword() {
  const fields = [
    session.has_password && !session.recovering && passwordField("Current password", "current_password", "current-password"),
    passwordField("New password", "password", "new-password"),
    passwordField("The same again", "again", "new-password"),
  ].filter(Boolean);
  function reveal({ target }) {
    for (const each of fields) each.lastChild.type = target.checked ? "text" : "password";
  }
  return ask({
    title: session.has_password ? "Change your password" : "Set a password",
    content: [
      h("p", {}, "You sign in with the username ", h("strong", {}, session.username), "."),
      h("input", { hidden: true, autocomplete: "username", value: session.username }), // for password managers
      ...fields,
      h("p.muted", {}, "Use 8 characters or more. It must not be a common password, all digits, or much like your name."),
      h("label.row", {}, h("input", { type: "checkbox", onchange: reveal }), "Show what I type"),
    ],
    confirm: "Save",
    async submit(values, options) {
      const { again, ...passwords } = Object.fromEntries(values);
      if (again !== passwords.password) throw new Error("The two new passwords differ.");
      await call("PUT", "/me/password", passwords, options);
      become({ has_password: true, guest: false, recovering: false });
      notify(`Your password is saved. Sign in anywhere as ${session.username}.`);
    },
  });
}

export function setDisplayName() {
  return ask({
    title: "Change your name",
    content: [
      field("Name on show", { ...DISPLAY_NAME_FIELD, value: session.display_name }),
      h("p.muted", {}, `Up to 32 characters, in any script. Leave it empty to be ${session.username}, which you still sign in as.`),
    ],
    confirm: "Save",
    async submit(values, options) {
      const me = await call("PATCH", "/me", Object.fromEntries(values), options);
      become({ display_name: me.display_name });
    },
  });
}

export async function getRefill() {
  const { amount } = await post("/me/refill");
  notify(`The daily refill added ${amount} to your bankroll.`);
  return amount;
}

export function signOut() {
  const warning = session.guest
    ? "You have no password or passkey, so you could never get back to this name and its bankroll."
    : "Your seats stay yours until they are idle.";
  return ask({
    title: "Sign out?",
    content: h("p", {}, warning),
    confirm: "Sign out",
    async submit(values, options) {
      try {
        await call("DELETE", "/sessions/current", undefined, options);
      } catch (error) {
        if (error.code !== "not_authenticated") throw error; // which is what was wanted
      }
      become(VISITOR);
    },
  });
}
