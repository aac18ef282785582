// The buttons on a tournament's page, and what is asked before each takes effect.

import { call, post } from "../api/api.js";
import { Problem } from "../api/problems.js";
import { session } from "../api/session.js";
import { ensurePlayer } from "../pages/account.js";
import { ask } from "../ui/dialog.js";
import { h, isolated, onceAtATime, setText } from "../ui/dom.js";
import { cents } from "../ui/money.js";
import { notify } from "../ui/notices.js";
import { tableLink, whileHere } from "../ui/router.js";
import { counted } from "../ui/words.js";
import { tournamentPath } from "./addresses.js";
import { tableToPlayAt } from "./seat-call.js";

/** @import { TournamentView } from "openapi" */
/** @import { Invite } from "./addresses.js" */
/** @typedef {{ signal: AbortSignal }} Options */

/**
 * Returns a handler that lets one reason pass, which says that another tab or an earlier try has done the same.
 * @param {string} reason
 */
const unless = (reason) => (/** @type {unknown} */ error) => {
  if (!(error instanceof Problem && error.reason === reason)) throw error;
};

/**
 * The focus starts on the text, so that a second Enter does not answer the question.
 * @param {string} title
 * @param {string} text
 * @param {string} confirm
 * @param {(options: Options) => Promise<unknown>} send
 */
const askFirst = (title, text, confirm, send) => ask({
  title,
  content: h("p", { tabindex: -1, autofocus: true }, text),
  confirm,
  submit: (/** @type {FormData} */ _, /** @type {Options} */ options) => send(options),
});

/**
 * @param {TournamentView} tournament
 * @param {Invite} invite
 */
async function enter({ id, name, status, entry_fee: fee }, invite) {
  const welcome = `Give a name to enter ${isolated(name)}.`;
  if (!(await whileHere((/** @type {Options} */ options) => ensurePlayer({ ...options, welcome })))) return;
  /** @param {Options} options */
  const send = (options) => post(`${tournamentPath(id)}/enter`, invite ? { invite } : {}, options).catch(unless("already_entered"));
  const back = status === "open" ? "You get it back if you withdraw before the start." : "It has started, so you cannot withdraw.";
  await (cents(fee) ? askFirst("Pay the fee?", `The fee of ${fee} is taken from your bankroll. ${back}`, `Pay ${fee} and enter`, send) : whileHere(send));
}

/**
 * @param {TournamentView} tournament
 * @param {Invite} invite
 */
const withdraw = ({ id, private: isPrivate, entry_fee: fee }, invite) => whileHere(async (/** @type {Options} */ options) => {
  await post(`${tournamentPath(id)}/withdraw`, {}, options).catch(unless("not_entered"));
  notify(`You have withdrawn.${cents(fee) ? ` The fee of ${fee} is back in your bankroll.` : ""}`);
  if (isPrivate && !invite) location.replace("#/"); // only the entry let them see it
});

/** @param {TournamentView} tournament */
function start({ id, format, entrants }) {
  const then = format === "race" ? "Others can still enter until it ends." : "Nobody can enter after the start.";
  return askFirst("Start now?", `It has ${counted(entrants, "entrant")}. ${then} Nobody can withdraw any more.`, "Start the tournament",
    (options) => post(`${tournamentPath(id)}/start`, {}, options).catch(unless("tournament_started")));
}

/** @param {TournamentView} tournament */
function cancel({ id, entry_fee: fee, repeat }) {
  const text = ["It ends for everyone, and this cannot be undone.", cents(fee) && "All fees go back.", repeat && "Its series ends too."];
  return askFirst("Cancel this tournament?", text.filter(Boolean).join(" "), "Yes, cancel it",
    (options) => call("DELETE", tournamentPath(id), undefined, options));
}

/**
 * @param {TournamentView} first
 * @param {Invite} invite
 * @param {() => Promise<void>} refresh
 */
export function createActions(first, invite, refresh) {
  let tournament = first;
  const alert = h("p.error", { role: "alert" });

  /**
   * @param {string} selector
   * @param {string} label
   * @param {(tournament: TournamentView, invite: Invite) => Promise<unknown>} work
   */
  function button(selector, label, work) {
    const onclick = () => onceAtATime(row, alert, () => work(tournament, tournament.invite ?? invite).finally(refresh));
    return h(selector, { onclick }, label);
  }

  const buttons = {
    enter: button("button.primary", "Enter", enter),
    start: button("button.primary", "Start", start),
    withdraw: button("button", "Withdraw", withdraw),
    cancel: button("button", "Cancel the tournament", cancel),
  };
  const play = h("a.button.primary");
  const tooFew = h("p.muted", {}, "It takes two entrants to start.");
  /** @type {HTMLElement} */
  const row = h("div.row", {}, play, Object.values(buttons));

  /** @param {TournamentView} next */
  function update(next) {
    tournament = next;
    const { may, status, format, entrants, entry_fee: fee } = next;
    // A visitor may do nothing until they have a name, which Enter asks for.
    const invitesVisitor = !session.username && (status === "open" || (status === "running" && format === "race"));
    for (const [name, each] of Object.entries(buttons)) each.hidden = !may.includes(name) && !(name === "enter" && invitesVisitor);
    setText(buttons.enter, cents(fee) ? `Enter for ${fee}` : "Enter");
    buttons.start.disabled = format === "knockout" && entrants < 2; // the server would cancel it instead
    tooFew.hidden = buttons.start.hidden || !buttons.start.disabled;
    const table = tableToPlayAt(next);
    play.hidden = !table;
    if (table) play.href = tableLink(table);
    setText(play, format === "race" ? "Play your hands" : "Go to your table");
    row.hidden = [play, ...Object.values(buttons)].every((each) => each.hidden);
  }
  return { elements: [row, tooFew, alert], update };
}
