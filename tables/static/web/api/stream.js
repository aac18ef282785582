// Follows a table: by its stream, or by polling while other tabs hold all the streams that the browser can spare.

import { BASE, sleep, tablePath, tryOnce } from "./api.js";
import { Problem } from "./problems.js";
import { CROWDED, claimStream } from "./stream-share.js";

const SILENCE_MS = 40_000; // the server sends a comment every 15 seconds
const POLL_MS = 500;
const POLL_PATIENCE_MS = 5000;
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
async function* streamed(path, after, connection) {
  let watchdog;
  const heard = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => connection.abort(), SILENCE_MS);
  };
  try {
    heard();
    const response = await fetch(`${BASE}${path}/stream?views=true&after=${after}`, { signal: connection.signal });
    if (response.status === 404) throw new Problem(await response.json());
    if (!response.ok) return;
    yield { events: [], cursor: after };
    const events = [];
    for await (const [name, data] of frames(response, heard)) {
      if (name === "snapshot") yield { view: data, events: events.splice(0), cursor: data.version };
      else events.push(data);
    }
  } catch (error) {
    if (error instanceof Problem) throw error;
  } finally {
    clearTimeout(watchdog);
  }
}

async function read(path, signal) {
  const answer = await tryOnce(path, { signal }, POLL_PATIENCE_MS);
  if (answer?.response.status === 404) throw new Problem(answer.content ?? { code: "not_found" });
  return answer?.response.ok ? answer.content : null;
}

async function* polled(path, after, signal) {
  for (let polls = 0; polls < POLLS_BEFORE_A_NEW_CLAIM && !signal.aborted; polls++) {
    const page = await read(`${path}/events?after=${after}`, signal);
    const view = page?.results.length ? await read(path, signal) : undefined;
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
    try {
      yield* passOn(streamed(tablePath(id), cursor, connection));
    } finally {
      hangUp();
    }
    if (connection.signal.reason === CROWDED) {
      yield* passOn(polled(tablePath(id), cursor, signal));
    } else if (!signal.aborted) {
      yield null;
      // At random, so that a restarted server does not get everyone at once.
      await sleep(Math.min(3000, 400 * 2 ** failures++) * (0.5 + Math.random() / 2));
    }
  }
}
