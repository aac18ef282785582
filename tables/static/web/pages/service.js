// What the operator says on every page: the site's name, logo and links, the notice, and maintenance.

import { tryOnce } from "../api/api.js";
import { h, setText } from "../ui/dom.js";
import { setSiteName } from "../ui/router.js";

/** @typedef {import("openapi").components["schemas"]["ServiceInfo"]} ServiceInfo */

const POLL_MS = 10_000;
const MAINTENANCE = "Maintenance: running rounds finish, and no new bets are taken for now.";

/** @param {string} selector */
const part = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
/** The server accepts nothing else, but a `javascript:` link must not depend on that. @param {string} url */
const isWebAddress = (url) => /^https?:\/\//i.test(url);

/** @type {{ latest?: ServiceInfo }} */
export const site = {};
let shownSite = "";
let latestRead = 0;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let noticeTimer;

/** @param {ServiceInfo} service */
function showSite({ name, logo, links }) {
  const look = JSON.stringify([name, logo, links]);
  if (look === shownSite) return;
  shownSite = look;
  setSiteName(name);
  part(".brand bdi").textContent = name;
  const mark = part(".brand span");
  mark.replaceChildren("♠");
  if (logo && isWebAddress(logo)) {
    // The page's Content-Security-Policy allows only the host that the logo had when the page was loaded.
    const picture = h("img", { alt: "", referrerpolicy: "no-referrer", src: logo });
    picture.addEventListener("load", () => look === shownSite && mark.replaceChildren(picture));
  }
  const anchors = links.filter(({ url }) => isWebAddress(url)).map((link) => h("a", { href: link.url, target: "_blank", rel: "noreferrer" }, link.name));
  part(".site-links").replaceChildren(...anchors);
}

/** @param {ServiceInfo["notice"]} notice @param {number} serverNow */
function showNotice(notice, serverNow) {
  setText(part("#site-notice"), notice?.text ?? "");
  clearTimeout(noticeTimer);
  const left = Date.parse(notice?.until ?? "") - serverNow;
  if (left < 2 * POLL_MS) noticeTimer = setTimeout(() => setText(part("#site-notice"), ""), left);
}

/** A failure changes nothing on the page. Without the cookie, the read costs no look-up and keeps no session alive. */
export async function readService() {
  const thisRead = ++latestRead;
  const answer = await tryOnce("/service", { credentials: "omit" });
  if (thisRead !== latestRead || !answer?.response.ok || !answer.content) return;
  site.latest = answer.content;
  showSite(answer.content);
  showNotice(answer.content.notice, Date.parse(answer.response.headers.get("Date") ?? "") || Date.now());
  setText(part("#maintenance"), answer.content.maintenance ? MAINTENANCE : "");
}

export function watchService() {
  const readIfSeen = () => document.hidden || readService();
  setInterval(readIfSeen, POLL_MS);
  document.addEventListener("visibilitychange", readIfSeen);
  return readService();
}
