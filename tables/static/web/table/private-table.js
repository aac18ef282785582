// Opening a table for friends, and what its owner is asked before changing it. Each change resolves to whether it was made.

import { ensurePlayer } from "../pages/account.js";
import { call, post, tablePath } from "../api/api.js";
import { ask } from "../ui/dialog.js";
import { field, h } from "../ui/dom.js";
import { gameChoice } from "./game-choice.js";
import { nameOf } from "../ui/names.js";
import { inviteLink, whileHere } from "../ui/router.js";
import { session } from "../api/session.js";

// Friends talk between moves, and the owner must keep the seat until they come.
const RELAXED_CLOCKS = { turn_seconds: 30, bet_seconds: 30, idle_seconds: 1800 };
const wholeUpTo = (max) => ({ type: "number", min: 1, max });
const SETTINGS = [
  ["min_bet", "Smallest bet", { inputmode: "decimal" }],
  ["max_bet", "Largest bet", { inputmode: "decimal" }],
  ["turn_seconds", "Seconds a turn", wholeUpTo(3600)],
  ["bet_seconds", "Seconds to bet", wholeUpTo(3600)],
  ["seats", "Seats", wholeUpTo(50)],
];

const nameField = (value) => field("Table name", { name: "name", value, required: true, maxlength: 60, autocomplete: "off", dir: "auto" });

export async function openPrivateTable() {
  if (!(await whileHere(ensurePlayer))) return false;
  return ask({
    title: "Play with friends",
    content: [nameField(`${session.display_name}'s table`), gameChoice()],
    confirm: "Open the table",
    async submit(values, options) {
      const table = { ...Object.fromEntries(values), private: true, rules: RELAXED_CLOCKS };
      location.hash = inviteLink(await post("/tables", table, { ...options, creates: true })); // which seats its owner too
    },
  });
}

export function changeSettings(view) {
  const before = { ...(view.pending_rules ?? view.rules), name: view.name };
  const rules = SETTINGS.map(([name, label, kind]) => field(label, { name, value: before[name], required: true, ...kind }));
  return ask({
    title: "Table settings",
    content: [nameField(view.name), h("div.settings", {}, rules)],
    confirm: "Save",
    submit(values, options) {
      // Only what was edited: the rest goes on following the original, and keeps what another tab has saved.
      const { name, ...edited } = Object.fromEntries([...values].filter(([key, value]) => value !== String(before[key])));
      return call("PATCH", tablePath(view.id), { name, rules: edited }, options);
    },
  });
}

export function kick(view, person) {
  const fate = person.isAway ? "can no longer come back" : "plays out this round and keeps their chips";
  return ask({
    title: "Remove this player?",
    content: h("p", {}, `${nameOf(view, person)} ${fate}. The table gets a new link, and everyone else who has joined can stay.`),
    confirm: "Remove the player",
    submit: (values, options) => post(`${tablePath(view.id)}/kick`, { player: person.player }, options),
  });
}

export function renewInvite(view) {
  return ask({
    title: "Make a new link?",
    content: h("p", {}, "The present link stops working. Whoever is at the table stays, and everyone else needs the new one."),
    confirm: "Make a new link",
    submit: (values, options) => post(`${tablePath(view.id)}/invite`, {}, { ...options, creates: true }),
  });
}

export function deleteTable(view) {
  return ask({
    title: "Delete this table?",
    content: h("p", {}, "It closes for good once this round is over, and all stakes go back to their bankrolls."),
    confirm: "Delete the table",
    submit: (values, options) => call("DELETE", tablePath(view.id), undefined, options),
  });
}
