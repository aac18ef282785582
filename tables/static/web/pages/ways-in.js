// The buttons for passkeys and outside providers, and the way back from a provider.

import { ADD_PAGE, addPasskey, canUsePasskeys, signInWithPasskey } from "../api/passkeys.js";
import { get } from "../api/api.js";
import { become, loadSession, session } from "../api/session.js";
import { h, onceAtATime } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { showPage } from "../ui/router.js";
import { site } from "./service.js";

const CAME_FROM = "left for a provider"; // in sessionStorage, since the address may hold an invite, which no log should

function providerLinks() {
  const remember = () => sessionStorage.setItem(CAME_FROM, location.hash);
  return (site.latest?.sign_in ?? []).map(({ name, url }) =>
    h("a.button", { href: `${new URL(url).pathname}?next=${encodeURIComponent("/#/return")}`, onclick: remember }, `Continue with ${name}`));
}

export function returnPage() {
  const hash = sessionStorage.getItem(CAME_FROM);
  location.replace(!hash || /^#\/(sign-in|return)/.test(hash) ? "#/" : hash);
  return h("div.page");
}

/** @param {string} label @param {() => Promise<void>} work @param {HTMLElement[]} others */
function buttonRow(label, work, others) {
  const alert = h("p.error", { role: "alert" });
  /** @type {HTMLElement} */
  const row = h("div.row", {}, canUsePasskeys() && h("button", { type: "button", onclick: () => onceAtATime(row, alert, work) }, label), others, alert);
  return row;
}

/** For a visitor's dialog, which this closes as done. */
export function otherWaysIn() {
  const row = buttonRow("Use a passkey", async () => {
    await signInWithPasskey();
    become(await get("/sessions/current"));
    row.closest("dialog")?.close("done");
  }, providerLinks());
  return row;
}

async function keepWithPasskey() {
  if (!(await addPasskey())) return location.assign(ADD_PAGE);
  await loadSession();
  await showPage();
  notify("Your passkey is saved. It signs you in on any device that has it.");
}

/** Tells a guest, or someone who has come by a link from staff, how to make sure of coming back. */
export function keepAccountBox() {
  if (!session.guest && !session.recovering) return null;
  const text = session.guest
    ? "Only this browser knows you. Keep your name and bankroll with a passkey, or set a password."
    : "Your link has signed you in this once. Set a new password or add a passkey within the hour.";
  return h("div.box.stack", {}, h("p", {}, text), buttonRow("Keep it with a passkey", keepWithPasskey, session.guest ? providerLinks() : []));
}
