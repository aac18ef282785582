// Calls to the public API, signed by the session's cookie. A change has its effect once, however bad the network.

import { notify, showWaiting } from "../ui/notices.js";
import { Problem } from "./problems.js";
import { setCatalog } from "./variants.js";

export const BASE = "/api/v1";
export const OWN_TABLE = "@me";
const SLOW_MS = 700;
const FIRST_PATIENCE_MS = 2000; // a turn may last only ten seconds; each further try gets this much more
const GIVE_UP_MS = 20_000;
const LONGEST_WAIT_SECONDS = 5;
const KEY_KEPT_MS = 10 * 60_000;

/** "trouble" when a try has failed and another follows; "refused" when the session may have changed. */
export const network = new EventTarget();
const slowCalls = new Set();

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
export const tablePath = (id) => `/tables/${encodeURIComponent(id).replace("%40", "@")}`;

// Not randomUUID, which a page served over plain HTTP does not have.
const newKey = () => crypto.getRandomValues(new Uint32Array(10)).join("-");
const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
const changeHeaders = () => ({ "Content-Type": "application/json", "X-CSRFToken": csrfToken() });

/** One try. Resolves to null for no answer, or half of one. */
export async function tryOnce(path, request, patience = GIVE_UP_MS) {
  try {
    const signal = AbortSignal.any([AbortSignal.timeout(patience), request.signal].filter(Boolean));
    const response = await fetch(BASE + path, { ...request, signal });
    return { response, content: /json/.test(response.headers.get("Content-Type")) ? await response.json() : null };
  } catch {
    return null;
  }
}

/** One try at a change in the background, whose failure the player need not hear of. */
export const tryChange = (method, path, body, signal) =>
  tryOnce(path, { method, signal, headers: changeHeaders(), body: JSON.stringify(body) });

async function keepTrying(path, request) {
  const started = performance.now();
  for (let attempt = 1; ; attempt++) {
    const answer = await tryOnce(path, request, attempt * FIRST_PATIENCE_MS);
    if (answer && ![408, 429, 502, 503, 504].includes(answer.response.status)) return answer;
    request.signal?.throwIfAborted();
    const seconds = Number(answer?.response.headers.get("Retry-After") ?? Math.min(attempt / 4, 1));
    if (seconds > LONGEST_WAIT_SECONDS || performance.now() - started > GIVE_UP_MS) {
      throw new Problem(answer?.content ?? { code: "unreachable" });
    }
    network.dispatchEvent(new Event("trouble"));
    await sleep(1000 * seconds);
  }
}

async function showingSlowness(work) {
  const timer = setTimeout(() => showWaiting(slowCalls.add(work).size), SLOW_MS);
  try {
    return await work;
  } finally {
    clearTimeout(timer);
    if (slowCalls.delete(work)) showWaiting(slowCalls.size);
  }
}

/** The key of an earlier request that got no answer. It outlasts a reload. */
function unansweredKey(what) {
  const earlier = JSON.parse(sessionStorage.getItem(what));
  return earlier && Date.now() - earlier.at < KEY_KEPT_MS ? earlier.key : null;
}

/**
 * Tries until there is an answer, or `signal` says to stop.
 *
 * `creates` is for a POST that the table would accept a second time: if it got no answer, a player who asks for the same
 * again sends the same key.
 *
 * @param {string} method
 * @param {string} path
 * @param {unknown} body
 * @param {{ headers?: Record<string, string>, signal?: AbortSignal, creates?: boolean }} [options]
 */
export async function call(method, path, body, { headers: extraHeaders, signal, creates = false } = {}) {
  const request = { method, signal, headers: { ...extraHeaders }, body: JSON.stringify(body) };
  if (method !== "GET") Object.assign(request.headers, changeHeaders());
  const what = `${path} ${request.body}`;
  const earlierKey = creates && unansweredKey(what);
  if (method !== "GET") request.headers["Idempotency-Key"] = earlierKey || newKey();
  if (creates) sessionStorage.setItem(what, JSON.stringify({ key: request.headers["Idempotency-Key"], at: Date.now() }));
  const { response, content } = await showingSlowness(keepTrying(path, request));
  if (creates) sessionStorage.removeItem(what);
  // Also for 404, since a private table or one's own does not exist for whoever is signed out.
  if ([401, 403, 404].includes(response.status)) network.dispatchEvent(new Event("refused"));
  if (!response.ok) throw new Problem(content ?? { code: "server_error" });
  if (earlierKey && response.headers.has("Idempotent-Replayed")) notify("Your earlier try had arrived, so this was done only once.");
  return content;
}

export const get = (path, options) => call("GET", path, undefined, options);
export const post = (path, body = {}, options) => call("POST", path, body, options);
export const loadVariants = async (options) => setCatalog(await get("/variants", options));
export const nextPath = (page) => page.next && page.next.slice(page.next.indexOf(BASE) + BASE.length);

export async function getAll(path) {
  const page = await get(path);
  return page.next ? [...page.results, ...(await getAll(nextPath(page)))] : page.results;
}
