// One table. It is drawn from views alone, so a reload or a new connection has nothing to catch up on.

import { get, post, tablePath } from "../api/api.js";
import { createSeedRenewal } from "../api/client-seed.js";
import { createClocks } from "./clocks.js";
import { createControls } from "./controls.js";
import { closeDialogs } from "../ui/dialog.js";
import { h, reporting, setText } from "../ui/dom.js";
import { createFelt } from "./felt.js";
import { asWatcher } from "../api/invites.js";
import { listenForKeys } from "../ui/keys.js";
import { createLastRound } from "./last-round.js";
import { messagePage, playNowLink } from "../ui/message-page.js";
import { createMessages } from "./messages.js";
import { createMoveCost } from "./move-cost.js";
import { createMoveLock, questionOf } from "./move-lock.js";
import { skipsAnimation } from "../ui/preferences.js";
import { createPurse } from "./purse.js";
import { createRhythm } from "./rhythm.js";
import { showFailure, showPage, tableLink, whileHere } from "../ui/router.js";
import { betsFromBankroll, isPresent, mayLeave, moveToDealer, ownSeat, showsClock, takeSeat } from "./seating.js";
import { createCountdown } from "./seat.js";
import { syncClock } from "../api/server-clock.js";
import { readService } from "../pages/service.js";
import { checkSession, session } from "../api/session.js";
import { play, wakeAudio } from "../ui/sounds.js";
import { follow } from "../api/stream.js";
import { createTableBar } from "./table-bar.js";
import { createTableStrip } from "../tournaments/table-strip.js";
import { createTakeBack, takeBetBack } from "./take-back.js";

const READING_MS = 3000;
const PAUSE_POLL_MS = 3000;

// Whoever is dealt in has bet, so is done reading, and has a clock running.
const isDealtIn = (view) => view.you?.seat === 0 || ownSeat(view)?.hands.length > 0;
const isPressed = (view) => Boolean(questionOf(view)) && (view.phase !== "betting" || showsClock(view));
const endsRound = (before, view) => view.phase === "betting" && (before.phase !== "betting" || before.round < view.round);
// An error was about these, and goes when one of them changes.
const circumstances = (view) => [questionOf(view), view.status, view.maintenance, view.you?.seat, ownSeat(view)?.stake, view.dealer.stake, view.like].join();

export function tablePage(signal, first) {
  const { id } = first;
  const path = tablePath(id);
  let received = first;
  let latest = first; // the same, as the purse has it
  const isVisitors = latest.you === null;
  let staged = null; // what the felt shows, or is on its way to
  let shown = null; // what the dock shows, which waits for the felt
  const [unstaged, untold] = [[], []]; // the events that lead to `latest` and to `staged`
  let connected = true;
  let reading = false;
  let dealerLeavesAfter = null;
  let isParentPaused = false;
  let feltIsStale = true;
  let awaitsRecord = false;

  const alert = h("p.error", { role: "alert" });
  const complain = (text) => (alert.textContent = text);
  const attempt = (work) => reporting(alert, work);
  const lock = createMoveLock(draw);
  const actions = { act, attempt, join, complain, leave, deal, receive, refresh, takeBack };
  const [bar, felt, messages, controls] = [createTableBar(actions), createFelt(), createMessages(), createControls(actions)];
  const rhythm = createRhythm({ draw: felt.update, onStep: draw, isSkipped: skipsAnimation });
  const strip = first.tournament && createTableStrip(signal, id, first.tournament);
  const undo = createTakeBack(actions);
  const moveCost = createMoveCost(signal);
  const purse = createPurse();
  const withLastRound = createLastRound((round) => get(`${path}/rounds/${round}`, { signal }), redrawFelt);
  const renewSeed = createSeedRenewal(signal);
  const [clockLabel, countdown] = [h("span"), createCountdown()];
  countdown.hidden = false;
  const clock = h("p.dock-clock", {}, clockLabel, countdown);
  const element = h("div.table-page", { oninput: () => complain(""), onclick: wakeAudio }, bar.element, strip?.element, felt.element,
    h("div.dock", {}, h("div.notices", {}, messages.element, undo.element, clock), h("div", {}, alert, controls.element), moveCost.element));

  const setClocks = createClocks(element);
  const tick = () => setClocks(staged.deadline, { isConnected: connected, isOwn: isPressed(staged) });
  const isDealing = () => rhythm.isPlaying() || awaitsRecord;

  function leaveTimeToRead() {
    reading = true;
    setTimeout(() => {
      reading = false;
      redrawFelt();
    }, READING_MS);
  }

  function redrawFelt() {
    feltIsStale = true;
    draw();
  }

  /** Sends the felt on its way to the latest view, unless the last round is still being shown or read. */
  function stage() {
    const before = staged;
    const isHeld = (reading || (isDealing() && staged.phase === "betting")) && latest.round > staged.round && !isDealtIn(latest);
    if (!isHeld) {
      staged = latest;
      untold.push(...unstaged.splice(0));
    }
    if (staged !== before) lock.see(staged);
    if (staged === before && !feltIsStale) return;
    feltIsStale = false;
    const hasJustEnded = reading || Boolean(shown && endsRound(shown, staged));
    const onFelt = withLastRound(staged, session.username, hasJustEnded) ?? (before ? null : staged);
    awaitsRecord = !onFelt && !skipsAnimation() && !isPressed(staged);
    if (onFelt || isPressed(staged)) rhythm.playTo(onFelt ?? rhythm.goal(), isPressed(staged));
  }

  function ringForTurn(before) {
    // Not after each of the player's own cards, nor where nobody else is waiting.
    const isNewTurn = isPressed(shown) && !(isPressed(before) && before.phase === shown.phase && before.round === shown.round);
    if (isNewTurn && (document.hidden || !(shown.solo || shown.hot_seat))) play("turn");
  }

  function draw() {
    if (signal.aborted) return;
    const before = shown;
    stage();
    if (!isDealing()) {
      shown = staged;
      messages.tell(shown, untold.splice(0));
    }
    if (shown !== before) {
      if (before && endsRound(before, shown) && !reading) leaveTimeToRead();
      if (before) ringForTurn(before);
      if (before && circumstances(before) !== circumstances(shown)) complain("");
      if (before && before.maintenance !== shown.maintenance) readService();
      moveCost.see(shown);
    }
    bar.update(shown);
    strip?.update(shown);
    messages.update(shown, connected, isParentPaused, isDealing() && (rhythm.caption() || "The dealer plays…"));
    const isBusy = lock.isLocked() || shown !== latest;
    controls.update(shown, isBusy);
    undo.update(shown, isBusy);
    clock.hidden = !showsClock(shown) || !showsClock(staged);
    setText(clockLabel, shown.phase === "betting" && !shown.turn ? "Deal in" : "Time left");
    tick();
    if (questionOf(shown) && shown.turn?.id !== before?.turn?.id) {
      // The seat, and then its hand in play, since several boxes may not fit.
      for (const part of [".acting", ".acting [aria-current]"]) element.querySelector(part)?.scrollIntoView({ block: "nearest" });
    }
  }

  function receive(view, events = []) {
    syncClock(view.server_time);
    if ((view.you === null) !== (session.username === null)) checkSession();
    const isRenamed = (event) => event.type === "renamed" && event.seat === view.you?.seat && event.player !== session.username;
    if (events.some(isRenamed)) checkSession(); // staff have changed the username
    if (view.version > received.version) received = view; // an answer and the stream can overtake each other
    if (purse.note(view, events.filter((event) => event.type === "left" && event.player === session.username))) refreshQuietly();
    latest = purse.apply(received);
    if (latest.status !== "paused") isParentPaused = false;
    // A view marks only the players' seats as leaving.
    if (events.some((event) => event.type === "leaving" && event.seat === 0)) dealerLeavesAfter = view.round;
    latest.dealer.leaving = latest.phase !== "betting" && latest.round === dealerLeavesAfter;
    unstaged.push(...events);
    renewSeed(latest);
    draw();
  }

  async function refresh() {
    const view = await get(asWatcher(id, path), { signal });
    if (view.version === received.version) received = view;
    receive(view);
  }

  function refreshQuietly() {
    refresh().catch(() => {}); // the stream tells of trouble
  }

  /** No stream tells of a bankroll that has changed elsewhere, or of new rules at the original until somebody looks. */
  function refreshBankroll() {
    if (betsFromBankroll(latest) && !document.hidden) refreshQuietly();
  }

  /** A table that has paused with its parent resumes only when somebody looks. */
  async function checkPause() {
    if (latest.status !== "paused" || !latest.like || document.hidden) return;
    const parent = await get(tablePath(latest.like), { signal }).catch(() => null);
    isParentPaused = parent?.status === "paused";
    refreshQuietly();
  }

  const exclusively = (work, how) => attempt(() => lock.exclusively(work, how));

  /** A bet or a move. `onRefused` is called if the server says no. */
  function act(action, body, onRefused) {
    async function send(...signals) {
      moveCost.sending(action, body);
      try {
        receive(await post(`${path}/${action}`, body, { signal: AbortSignal.any(signals) }));
      } catch (error) {
        moveCost.failed();
        if (error.reason) onRefused?.();
        if (["insufficient_funds", "table_closed"].includes(error.code)) refreshBankroll();
        throw error;
      }
    }
    return exclusively((locked) => whileHere((here) => send(locked.signal, here.signal)), { answersQuestion: true });
  }

  function takeBack() {
    controls.element.focus({ preventScroll: true }); // the button is about to go
    return exclusively(() => whileHere(async (here) => receive(await takeBetBack(shown, here))));
  }

  function leave() {
    const send = () => (shown.rules.drop_in ? post(`${path}/stand`, { all: true }) : post(`${path}/leave`));
    return attempt(async () => (await mayLeave(shown)) && isPresent(shown) && receive(await send()));
  }

  function deal() {
    return exclusively(async () => receive(await moveToDealer(shown)));
  }

  function join(wishes) {
    return exclusively(async () => {
      const seatedAt = await takeSeat(id, wishes);
      if (!seatedAt) return;
      if (seatedAt !== id) location.replace(tableLink(seatedAt));
      else if (!isVisitors) await refresh();
      else showPage(); // or the stream would go on showing a visitor's view
    });
  }

  async function keepUp() {
    for await (const change of follow(id, latest.version, signal)) {
      if (change && !connected) {
        complain("");
        checkSession(); // the server ends the stream of one that has ended
      }
      connected = change !== null;
      if (change?.view) receive(change.view, change.events);
      else draw();
    }
  }

  function showLoss(error) {
    checkSession(); // a table that is not public vanishes for whoever is signed out or banned
    if (error.code !== "not_found" || !first.private || first.tournament) return showFailure(error);
    messages.tell(latest, [...untold.splice(0), ...unstaged.splice(0)]);
    closeDialogs();
    const why = messages.ownNews() || "Its owner has removed you, or made a new link.";
    return element.replaceWith(messagePage("This table is now closed to you", `${why} To return, ask its owner for a new link.`, playNowLink()));
  }

  receive(latest);
  keepUp().catch((error) => signal.aborted || showLoss(error));
  addEventListener("focus", refreshBankroll, { signal });
  document.addEventListener("visibilitychange", refreshBankroll, { signal });
  listenForKeys(element, signal);
  checkPause();
  const timers = [setInterval(tick, 200), setInterval(checkPause, PAUSE_POLL_MS)];
  signal.addEventListener("abort", rhythm.stop);
  signal.addEventListener("abort", () => timers.forEach(clearInterval));
  return element;
}
