// Plays a round, hitting below 17, with nothing but Node 20: node examples/client.mjs URL [TABLE]
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

const [server = "http://127.0.0.1:8000", tableId] = process.argv.slice(2);
const headers = { "Content-Type": "application/json" };

// GET without a body, POST with one. Every try has the same key, so a move is made once.
async function call(path, body) {
  const request = {
    method: body ? "POST" : "GET",
    headers: { ...headers, "Idempotency-Key": randomUUID() },
    body: body && JSON.stringify(body),
  };
  for (let tries = 0; tries < 5; tries++) {
    const response = await fetch(`${server.replace(/\/$/, "")}/api/v1${path}`, request).catch(() => null);
    if (response?.ok) return response.json();
    if (response && ![429, 503].includes(response.status)) throw new Error((await response.json()).detail);
    await sleep(1000 * (response?.headers.get("Retry-After") ?? 1));
  }
  throw new Error(`No answer from ${server}.`);
}

const { token } = await call("/players", { username: `node-${randomUUID().slice(0, 8)}`, bot: true });
headers.Authorization = `Bearer ${token}`;
const table = `/tables/${tableId ?? (await call("/tables", { name: "Example", practice: true })).id}`;

let view = await call(`${table}/join`, {});
while (!view.you.last_result) {
  const { actions, seat, queue_position } = view.you;
  if (seat === null && queue_position === null) throw new Error("The seat is lost.");
  if (actions.includes("bet")) {
    view = await call(`${table}/bet`, { amount: view.rules.min_bet, round: view.round });
  } else if (actions.includes("insurance")) {
    view = await call(`${table}/insurance`, { take: false, turn: view.turn.id });
  } else if (actions.length) {
    const hand = view.seats.find((each) => each.seat === seat).hands[view.turn.hand];
    view = await call(`${table}/${hand.total < 17 ? "hit" : "stand"}`, { turn: view.turn.id });
  } else {
    view = await call(`${table}?wait=30`);
  }
}
const { hands, dealer_cards, net } = view.you.last_result;
console.log(`${hands[0].cards.join(" ")} against ${dealer_cards.join(" ")}: net ${net}`);
await call(`${table}/leave`, {});
