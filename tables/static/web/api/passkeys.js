// Passkeys. The server's side is django-allauth's views, and the browser's is its own WebAuthn.

import { Problem } from "./problems.js";

export const ADD_PAGE = "/accounts/passkeys/add/";
const SIGN_IN = "/accounts/passkeys/login/";

/** A passkey belongs to a host name, so a site that is reached by its IP address can have none. */
export const canUsePasskeys = () =>
  "PublicKeyCredential" in window && "parseCreationOptionsFromJSON" in PublicKeyCredential && !/^[\d.]+$|:/.test(location.hostname);

/**
 * Resolves to the JSON of the response, or to null for a redirect, which is how allauth says that it is done.
 * @param {string} path
 * @param {Credential | null} [credential]
 */
async function send(path, credential) {
  const headers = { Accept: "application/json", "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "" };
  const change = credential && { method: "POST", body: new URLSearchParams({ credential: JSON.stringify(credential), passwordless: "on" }) };
  const response = await fetch(path, { headers, redirect: "manual", ...change }).catch(() => null);
  if (!response) throw new Problem({ code: "unreachable" });
  if (response.type === "opaqueredirect") return null;
  const content = await response.json().catch(() => ({ code: response.status === 429 ? "busy" : "server_error" }));
  if (!response.ok && content.code) throw new Problem(content);
  return content;
}

/** The browser gives one error for every refusal, so as not to tell which passkeys it holds. */
function refused() {
  throw new Error("No passkey was used. It was cancelled, or this device has none to offer.");
}

/** Resolves to false if the player must first confirm who they are, which `ADD_PAGE` lets them do. */
export async function addPasskey() {
  const options = (await send(ADD_PAGE))?.creation_options?.publicKey;
  if (!options) return false;
  options.authenticatorSelection = { residentKey: "required", userVerification: "required" };
  const publicKey = PublicKeyCredential.parseCreationOptionsFromJSON(options);
  await send(ADD_PAGE, await navigator.credentials.create({ publicKey }).catch(refused) ?? null);
  return true;
}

export async function signInWithPasskey() {
  const options = (await send(SIGN_IN))?.request_options?.publicKey;
  if (!options) return; // another tab has signed in
  const publicKey = PublicKeyCredential.parseRequestOptionsFromJSON(options);
  await send(SIGN_IN, await navigator.credentials.get({ publicKey }).catch(refused) ?? null);
}
