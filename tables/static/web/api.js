// Calls to the public API, signed by the session's cookie.

export const BASE = "/api/v1";
const ATTEMPTS = 8;
const PATIENCE_MS = 15_000;
const LONGEST_WAIT_SECONDS = 5;

export class Problem extends Error {
  constructor({ code, detail }) {
    super(detail);
    this.code = code;
  }
}

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
export const tablePath = (id) => `/tables/${encodeURIComponent(id)}`;

// Not randomUUID, which a page served over plain HTTP does not have.
const newKey = () => crypto.getRandomValues(new Uint32Array(10)).join("-");
const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";

/** Tries again while the server is away or busy. The key makes sure that a repeat has no second effect. */
export async function call(method, path, body, extraHeaders = {}) {
  const headers = { ...extraHeaders };
  if (method !== "GET") Object.assign(headers, { "Content-Type": "application/json", "X-CSRFToken": csrfToken() });
  if (method === "POST") headers["Idempotency-Key"] = newKey();
  let problem = { code: "unreachable", detail: "The server does not answer. Check your connection and try again." };
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    let seconds = attempt / 2;
    try {
      const signal = AbortSignal.timeout(PATIENCE_MS);
      const response = await fetch(BASE + path, { method, headers, signal, body: JSON.stringify(body) });
      if (response.ok) return response.status === 204 ? null : await response.json();
      if (response.headers.get("Content-Type") === "application/problem+json") problem = await response.json();
      seconds = Number(response.headers.get("Retry-After") ?? seconds);
      if (![429, 502, 503, 504].includes(response.status) || seconds > LONGEST_WAIT_SECONDS) break;
    } catch {
      // No answer, or half of one.
    }
    if (attempt < ATTEMPTS) await sleep(1000 * seconds);
  }
  throw new Problem(problem);
}

export const get = (path) => call("GET", path);
export const post = (path, body = {}) => call("POST", path, body);
export const nextPath = (page) => page.next && page.next.slice(page.next.indexOf(BASE) + BASE.length);

export async function getAll(path) {
  const page = await get(path);
  return page.next ? [...page.results, ...(await getAll(nextPath(page)))] : page.results;
}
