// Follows a table: by its stream, or by polling while other tabs hold all the streams that the browser can spare.

import { BASE, sleep, tablePath, tryOnce } from "./api.js";
import { asWatcher } from "./invites.js";
import { Problem } from "./problems.js";
import { CROWDED, claimStream } from "./stream-share.js";
import { applyPatch } from "./view-patch.js";

const KEEP_ALIVE_SECONDS = 2; // how often the server is asked to send a comment
const SILENCE_MS = 2000 * KEEP_ALIVE_SECONDS; // a turn may last only ten seconds, so a dead connection must show within five
const MAX_OPENING_MS = 10_000;
const POLL_MS = 500;
const POLLS_BEFORE_A_NEW_CLAIM = 60;

async function* frames(response, onData) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    onData();
    const whole = (rest + chunk.value).split("\n\n");
    rest = whole.pop();
    for (const frame of whole) {
      const [, name, data] = frame.match(/event: (\w+)\ndata: ([^\n]*)/) ?? [];
      if (name) yield [name, JSON.parse(data)];
    }
  }
}

// With fetch, since an EventSource hides both the status and the heartbeat.
async function* streamed(id, after, connection, openingMs) {
  let watchdog;
  const heard = (patience = SILENCE_MS) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => connection.abort(), patience);
  };
  try {
    heard(openingMs);
    const query = `patches=true&keep_alive=${KEEP_ALIVE_SECONDS}&after=${after}`;
    const response = await fetch(asWatcher(id, `${BASE}${tablePath(id)}/stream?${query}`), { signal: connection.signal });
    if (response.status === 404) throw new Problem(await response.json());
    if (!response.ok) return;
    heard();
    yield { events: [], cursor: after };
    const events = [];
    let view;
    for await (const [name, data] of frames(response, heard)) {
      if (name === "snapshot" || name === "patch") {
        view = name === "patch" ? applyPatch(view, data) : data;
        // A copy, since the page keeps earlier views and writes on them.
        yield { view: structuredClone(view), events: events.splice(0), cursor: view.version };
      } else events.push(data);
    }
  } catch (error) {
    if (error instanceof Problem) throw error;
  } finally {
    clearTimeout(watchdog);
  }
}

async function read(path, signal) {
  const answer = await tryOnce(path, { signal }, SILENCE_MS);
  if (answer?.response.status === 404) throw new Problem(answer.content ?? { code: "not_found" });
  return answer?.response.ok ? answer.content : null;
}

async function* polled(id, after, signal) {
  const path = tablePath(id);
  for (let polls = 0; polls < POLLS_BEFORE_A_NEW_CLAIM && !signal.aborted; polls++) {
    const page = await read(asWatcher(id, `${path}/events?after=${after}`), signal);
    const view = page?.results.length ? await read(asWatcher(id, path), signal) : undefined;
    const isLost = page === null || view === null;
    if (!isLost) after = page.last;
    yield isLost ? null : { view, events: page.results, cursor: after };
    await sleep(POLL_MS);
  }
}

/** Each view with the events that led to it, and null whenever the connection is lost. Ends with the signal. */
export async function* follow(id, cursor, signal) {
  let failures = 0;
  async function* passOn(changes) {
    for await (const change of changes) {
      if (change) [cursor, failures] = [change.cursor, 0];
      yield change;
    }
  }
  while (!signal.aborted) {
    const connection = new AbortController();
    const hangUp = () => connection.abort();
    signal.addEventListener("abort", hangUp, { signal: connection.signal });
    addEventListener("offline", hangUp, { signal: connection.signal });
    claimStream(connection);
    // Each try waits longer, or a slow network or a crowded server would never get to answer one.
    const openingMs = Math.min(MAX_OPENING_MS, SILENCE_MS + 1000 * failures);
    try {
      yield* passOn(streamed(id, cursor, connection, openingMs));
    } finally {
      hangUp();
    }
    if (connection.signal.reason === CROWDED) {
      yield* passOn(polled(id, cursor, signal));
    } else if (!signal.aborted) {
      yield null;
      // At random, so that a restarted server does not get everyone at once.
      await sleep(Math.min(3000, 400 * 2 ** failures++) * (0.5 + Math.random() / 2));
    }
  }
}
