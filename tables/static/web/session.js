// Who is signed in, and the dialogs that change it.

import { call, get, post } from "./api.js";
import { ask } from "./dialog.js";
import { field, h } from "./dom.js";

const USERNAME = /^\w[\w.-]{0,31}$/;
const NAME_FIELD = { name: "username", required: true, maxlength: 32, autocomplete: "username", autocapitalize: "none" };

export const session = { username: null, has_password: false };
export const sessionChanges = new EventTarget();

function become(who) {
  Object.assign(session, who);
  sessionChanges.dispatchEvent(new Event("change"));
}

function usernameIn(values) {
  const username = values.get("username").trim();
  if (USERNAME.test(username)) return username;
  throw new Error("Use letters from A to Z, digits and _ in your name; after the first also . and -");
}

const passwordField = (label, name, autocomplete) =>
  field(label, { name, autocomplete, type: "password", required: true, maxlength: 128 });

export async function loadSession() {
  become(await get("/sessions/current"));
}

/** Resolves to whether somebody is signed in, after asking a visitor for a name. */
export async function ensurePlayer(suggestion = "") {
  if (session.username) return true;
  return ask({
    title: "What shall we call you?",
    content: [
      field("Your name", { ...NAME_FIELD, value: USERNAME.test(suggestion) ? suggestion : "" }),
      h("p.muted", {}, "That is all it takes. You get a bankroll of play money, and this browser remembers you."),
    ],
    confirm: "Play",
    async submit(values) {
      const { token } = await post("/players", { username: usernameIn(values) });
      const bearer = { Authorization: `Bearer ${token}` };
      become(await call("POST", "/sessions", {}, bearer));
      await call("DELETE", "/tokens/current", undefined, bearer); // the cookie has taken its place
    },
  });
}

export function signIn() {
  return ask({
    title: "Sign in",
    content: [field("Your name", NAME_FIELD), passwordField("Password", "password", "current-password")],
    confirm: "Sign in",
    async submit(values) {
      become(await post("/sessions", { username: usernameIn(values), password: values.get("password") }));
    },
  });
}

export function setPassword() {
  return ask({
    title: session.has_password ? "Change your password" : "Set a password",
    content: [
      session.has_password && passwordField("Current password", "current_password", "current-password"),
      passwordField("New password", "password", "new-password"),
    ],
    confirm: "Save",
    async submit(values) {
      await call("PUT", "/me/password", Object.fromEntries(values));
      await loadSession();
    },
  });
}

export function signOut() {
  const warning = session.has_password
    ? "Your seats stay yours until they are idle."
    : "You have no password, so you could never get back to this name and its bankroll.";
  return ask({
    title: "Sign out?",
    content: h("p", {}, warning),
    confirm: "Sign out",
    async submit() {
      await call("DELETE", "/sessions/current");
      await loadSession();
    },
  });
}
