// Follows a table. It reads the stream with fetch, since an EventSource hides both the status and the heartbeat.

import { BASE, Problem, sleep, tablePath } from "./api.js";

const SILENCE_MS = 40_000; // the server sends a comment every 15 seconds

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

/** Each view with the events that led to it, and null whenever the connection is lost. Ends with the signal. */
export async function* follow(id, version, signal) {
  let cursor = `&after=${version}`; // later connections start from a fresh view, with no backlog to read out
  for (let failures = 0; !signal.aborted; failures++) {
    const connection = new AbortController();
    const hangUp = () => connection.abort();
    let watchdog;
    const heard = () => {
      clearTimeout(watchdog);
      watchdog = setTimeout(hangUp, SILENCE_MS);
    };
    signal.addEventListener("abort", hangUp, { signal: connection.signal });
    addEventListener("offline", hangUp, { signal: connection.signal });
    try {
      heard();
      const address = `${BASE}${tablePath(id)}/stream?views=true${cursor}`;
      cursor = "";
      const response = await fetch(address, { signal: connection.signal });
      if (response.status === 404) throw new Problem(await response.json());
      const events = [];
      for await (const [name, data] of response.ok ? frames(response, heard) : []) {
        failures = 0;
        if (name === "snapshot") yield { view: data, events: events.splice(0) };
        else events.push(data);
      }
    } catch (error) {
      if (error instanceof Problem) throw error;
    } finally {
      clearTimeout(watchdog);
      hangUp();
    }
    if (signal.aborted) return;
    yield null;
    // At random, so that a restarted server does not get everyone at once.
    await sleep(Math.min(3000, 400 * 2 ** failures) * (0.5 + Math.random() / 2));
  }
}
