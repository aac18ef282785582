// One table. It is drawn from views alone, so a reload or a new connection has nothing to catch up on.

import { get, post, tablePath } from "./api.js";
import { createControls } from "./controls.js";
import { h, reporting, setText } from "./dom.js";
import { createFelt } from "./felt.js";
import { listenForKeys } from "./keys.js";
import { createMessages } from "./messages.js";
import { showFailure, showPage } from "./router.js";
import { takeSeat } from "./seating.js";
import { createCountdown } from "./seat.js";
import { secondsUntil, syncClock } from "./server-clock.js";
import { loadSession } from "./session.js";
import { follow } from "./stream.js";
import { createTableBar } from "./table-bar.js";

const READING_MS = 3000;

// Whoever is dealt in has bet, so is done reading, and has a clock running.
const isDealtIn = ({ you, seats }) => you?.seat === 0 || seats.some((seat) => seat.seat === you?.seat && seat.hands.length);

export async function tablePage(signal, id) {
  const path = tablePath(id);
  let latest = await get(path);
  const isVisitors = latest.you === null;
  let shown = null;
  const untold = [];
  let busy = false;
  let connected = true;
  let reading = false;

  const alert = h("p.error", { role: "alert" });
  const attempt = (work) => reporting(alert, work);
  const actions = { act, attempt, join, complain: (text) => (alert.textContent = text) };
  const [bar, felt, messages, controls] = [createTableBar(actions), createFelt(), createMessages(), createControls(actions)];
  const dealClock = h("p.deal-clock", {}, "Deal in ", createCountdown());
  dealClock.lastChild.hidden = false;
  const element = h("div.table-page", {}, bar.element, felt.element,
    h("div.dock", {}, h("div.notices", {}, messages.element, dealClock), h("div", {}, alert, controls.element)));

  function tick() {
    if (!shown.deadline) return;
    for (const timer of element.querySelectorAll(".countdown")) setText(timer, `${secondsUntil(shown.deadline)}s`);
  }

  function leaveTimeToRead() {
    reading = true;
    setTimeout(() => {
      reading = false;
      draw();
    }, READING_MS);
  }

  function draw() {
    if (signal.aborted) return;
    const before = shown;
    if (!(reading && latest.round > shown.round && !isDealtIn(latest))) {
      shown = latest;
      messages.tell(shown, untold.splice(0));
    }
    if (shown !== before) {
      const hasEnded = before && shown.phase === "betting" && (before.phase !== "betting" || before.round < shown.round);
      if (hasEnded && !reading) leaveTimeToRead();
      bar.update(shown);
      felt.update(shown);
    }
    messages.update(shown, connected);
    controls.update(shown, busy || shown !== latest);
    dealClock.hidden = !(shown.phase === "betting" && shown.deadline);
    tick();
    if (shown.you?.actions.length && shown.turn?.id !== before?.turn?.id) {
      element.querySelector(".acting")?.scrollIntoView({ block: "nearest" });
    }
  }

  function receive(view, events = []) {
    syncClock(view.server_time);
    if (view.version > latest.version) latest = view; // an answer and the stream can overtake each other
    untold.push(...events);
    draw();
  }

  /** One request at a time, so that a double click is one move. */
  async function exclusively(request) {
    if (busy) return;
    busy = true;
    draw();
    await attempt(async () => {
      try {
        await request();
      } catch (error) {
        if (error.code === "not_authenticated") await loadSession().then(showPage);
        throw error.code === "stale_turn" ? new Error("Too late: the table had moved on.") : error;
      }
    });
    busy = false;
    draw();
  }

  function act(action, body) {
    return exclusively(async () => receive(await post(`${path}/${action}`, body)));
  }

  function join(wishes) {
    return exclusively(async () => {
      if (!(await takeSeat(id, wishes))) return;
      if (isVisitors) showPage(); // or the stream would go on showing a visitor's view
      else receive(await get(path));
    });
  }

  async function keepUp() {
    for await (const change of follow(id, latest.version, signal)) {
      connected = change !== null;
      if (change) receive(change.view, change.events);
      else draw();
    }
  }

  if (signal.aborted) return element;
  receive(latest);
  keepUp().catch((error) => signal.aborted || showFailure(error));
  listenForKeys(element, signal);
  const ticker = setInterval(tick, 200);
  signal.addEventListener("abort", () => clearInterval(ticker));
  return element;
}
