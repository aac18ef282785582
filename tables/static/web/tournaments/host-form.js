// The form with which a player opens a private tournament.

import { post } from "../api/api.js";
import { Problem } from "../api/problems.js";
import { session } from "../api/session.js";
import { ensurePlayer } from "../pages/account.js";
import { gameChoice } from "../table/game-choice.js";
import { ask } from "../ui/dialog.js";
import { field, h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { whileHere } from "../ui/router.js";
import { ZONE } from "../ui/times.js";
import { playerDeals } from "../ui/words.js";
import { tournamentLink, tournamentPath } from "./addresses.js";

/** @import { TournamentView } from "openapi" */

const PRIZES = [[100], [60, 40], [50, 30, 20], [40, 25, 15, 12, 8]];

/** @param {string} label @param {string} name @param {string} placeholder */
const amountField = (label, name, placeholder) => field(label, { name, placeholder, inputmode: "decimal", autocomplete: "off" });
/** @param {string} label @param {string} name @param {string} placeholder */
const countField = (label, name, placeholder) => field(label, { name, placeholder, inputmode: "numeric", autocomplete: "off" });

/**
 * @param {string} label
 * @param {string} name
 * @param {[value: string | number, text: string][]} options
 */
const choiceField = (label, name, options) =>
  h("label.field", {}, h("span", {}, label), h("select", { name }, options.map(([value, text]) => h("option", { value }, text))));

function createFields() {
  const format = choiceField("Kind", "format", [["knockout", "Knockout: all play together"], ["race", "Race: each in their own time"]]);
  const forRace = h("fieldset", {}, field("Ends at", { name: "ends_at", type: "datetime-local", required: true }));
  const forKnockout = h("fieldset.settings", {},
    countField("Seats at a table", "seats", "7"), countField("How many go on", "advance", "2"), countField("Seconds a turn", "turn_seconds", "20"));

  function fitToFormat() {
    const isRace = format.lastChild.value === "race";
    forRace.hidden = forRace.disabled = !isRace;
    forKnockout.hidden = forKnockout.disabled = isRace;
  }
  format.addEventListener("change", fitToFormat);
  fitToFormat();

  const more = h("details", {}, h("summary", {}, "More choices"), h("div.stack", {},
    choiceField("Prizes", "prizes", PRIZES.map((shares, index) => [index, index ? shares.map((share) => `${share}%`).join(", ") : "The winner takes all"])),
    h("p.muted", {}, "It starts when you say so, unless you give a time or a number of players."),
    field("Starts at", { name: "starts_at", type: "datetime-local" }),
    h("div.settings", {},
      countField("Players to start", "players", ""), amountField("Chips each", "chips", "1000"),
      amountField("Smallest bet", "min_bet", "10"), amountField("Largest bet", "max_bet", "500")),
    forKnockout,
    gameChoice({ fits: (table) => !playerDeals(table) })));
  // The browser cannot point at a field that is folded away.
  more.addEventListener("invalid", () => more.setAttribute("open", ""), { capture: true });

  return h("div.stack", {},
    field("Name", { name: "name", value: `${session.display_name}'s tournament`, required: true, maxlength: 60, autocomplete: "off", dir: "auto" }),
    format,
    forRace,
    h("div.settings", {}, countField("Hands", "hands", "20"), amountField("Entry fee", "entry_fee", "Free")),
    h("label.row", {}, h("input", { type: "checkbox", name: "enters", checked: true }), "I play too, and pay any fee"),
    more);
}

/**
 * The server reads what was typed, and has the default for what was left empty.
 * @param {FormData} values
 */
function termsFrom(values) {
  const typed = [...values].map(([name, value]) => [name, String(value).trim()]).filter(([name, value]) => value && name !== "enters");
  return { ...Object.fromEntries(typed), prizes: PRIZES[Number(values.get("prizes"))], private: true, tz: ZONE };
}

/**
 * Puts the focus on the field that the server refused, and its label before the reason.
 * @param {HTMLElement} fields
 * @param {Problem} problem
 */
function pointAt(fields, problem) {
  const name = String(problem.params.field).replace("rules.", "");
  const input = [...fields.querySelectorAll("input"), ...fields.querySelectorAll("select")].find((each) => each.name === name);
  if (!input) return;
  input.closest("details")?.setAttribute("open", "");
  input.focus();
  problem.message = `${input.previousSibling?.textContent}: ${problem.message}`;
}

export async function hostTournament() {
  if (!(await whileHere(ensurePlayer))) return;
  const fields = createFields();
  await ask({
    title: "Host a tournament",
    content: fields,
    confirm: "Open the tournament",
    async submit(/** @type {FormData} */ values, /** @type {{ signal: AbortSignal }} */ options) {
      /** @type {TournamentView} */
      const { id, invite } = await post("/tournaments", termsFrom(values), { ...options, creates: true }).catch((error) => {
        if (error instanceof Problem) pointAt(fields, error);
        throw error;
      });
      try {
        if (values.has("enters")) await post(`${tournamentPath(id)}/enter`, {}, options);
      } catch (error) {
        // The form must close all the same, or its next press would open a second tournament.
        if (error instanceof Problem && error.reason !== "already_entered") notify(`The tournament is open, but your entry failed. ${error.message}`);
      }
      if (!options.signal.aborted) location.hash = tournamentLink(id, invite);
    },
  });
}
