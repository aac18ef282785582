// Plays a round with types made from the schema. In this folder: npm ci && npm run build && node dist/play.js URL
import { randomUUID } from "node:crypto";
import createClient from "openapi-fetch";
import type { components, paths } from "./schema.js";

type Types = components["schemas"];

const api = createClient<paths>({ baseUrl: process.argv[2] ?? "http://127.0.0.1:8000" });

async function answer<T>(call: Promise<{ data?: T; error?: Types["Problem"] }>): Promise<T> {
  const { data, error } = await call;
  if (data === undefined) throw new Error(error?.detail);
  return data;
}

const username = `ts-${randomUUID().slice(0, 8)}`;
const { token } = await answer(api.POST("/api/v1/players", { body: { username, bot: true } }));
api.use({ onRequest: ({ request }) => request.headers.set("Authorization", `Bearer ${token}`) });

const lesson = { name: "Example", practice: true, script: ["5S", "9C", "6H", "9D", "9H"], rules: { decks: 2 } };
const { id } = await answer(api.POST("/api/v1/tables", { body: lesson }));
const params = { path: { id } };
await answer(api.POST("/api/v1/tables/{id}/join", { params, body: { buy_in: 100 } }));

// A refusal names each field at fault.
const { error } = await api.POST("/api/v1/tables/{id}/bet", { params, body: { amount: "10.005" } });
const faults = error?.errors?.amount;
if (Array.isArray(faults)) console.log(`refused: ${faults.join(" ")}`);

let view = await answer(api.POST("/api/v1/tables/{id}/bet", { params, body: { amount: "10.00" } }));
while (view.turn && view.you?.actions.includes("hit")) {
  const total = view.seats[0]?.hands[view.turn.hand ?? 0]?.total ?? 0;
  const move: Types["KnownAction"] = total < 17 ? "hit" : "stand";
  view = await answer(api.POST(`/api/v1/tables/{id}/${move}`, { params, body: { turn: view.turn.id } }));
}

// An event's `type` tells which fields it has.
for (const event of (await answer(api.GET("/api/v1/tables/{id}/events", { params }))).results) {
  if (event.type === "move") console.log(`${event.action}: ${event.bet} at risk`);
  if (event.type === "paid") console.log(`${event.outcome}: net ${event.net}`);
}

const { results } = await answer(api.GET("/api/v1/me/ledger"));
console.log(results.map((line) => `${line.kind}: ${line.amount}`).join("\n"));
