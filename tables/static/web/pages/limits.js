// The limits that a player sets on their own bets and losses.

import { call, get } from "../api/api.js";
import { ask } from "../ui/dialog.js";
import { field, h, onceAtATime } from "../ui/dom.js";
import { money, typedCents } from "../ui/money.js";
import { notify } from "../ui/notices.js";
import { momentText } from "../ui/times.js";
import { LIMIT_NAMES } from "../api/reasons.js";
import { capital } from "../ui/words.js";

const ABOUT = {
  max_bet: "The most that you can bet at the start of a hand.",
  loss_per_day: "The most that you can lose in any 24 hours.",
  loss_per_week: "The most that you can lose in any 7 days.",
};

const pendingOf = (limits, name) => limits.pending.find((each) => each.name === name);
const pendingText = ({ value, from }) => `It ${value ? `rises to ${value}` : "ends"} on ${momentText(from)}.`;

async function save(name, value, options) {
  const limits = await call("PUT", "/me/limits", { [name]: value }, options);
  const pending = pendingOf(limits, name);
  if (pending) notify(`Your ${LIMIT_NAMES[name]} stays at ${limits[name]} for now. ${pendingText(pending)}`);
  else notify(limits[name] ? `Your ${LIMIT_NAMES[name]} is ${limits[name]}.` : `You have no ${LIMIT_NAMES[name]}.`);
}

function askAmount(name, present) {
  return ask({
    title: `Your ${LIMIT_NAMES[name]}`,
    content: [
      h("p", {}, ABOUT[name]),
      field("Amount", { name: "amount", required: true, inputmode: "decimal", autocomplete: "off", placeholder: present }),
      h("p.muted", {}, present
        ? `Less than ${present} holds at once. More holds only after 24 hours.`
        : "It holds at once. Raising or removing it later takes 24 hours."),
    ],
    confirm: "Save",
    submit(values, options) {
      const count = typedCents(values.get("amount"));
      if (!count) throw new Error("Give an amount above zero, such as 50 or 12.50.");
      return save(name, money(count), options);
    },
  });
}

function askToRemove(name) {
  return ask({
    title: `Remove your ${LIMIT_NAMES[name]}?`,
    content: h("p", {}, "It holds for another 24 hours, and until then you can call this off."),
    confirm: "Remove in 24 hours",
    submit: (values, options) => save(name, null, options),
  });
}

/** Reads the limit afresh: if another tab has lowered it, the amount on this page would be a rise. */
const callOff = async (name) => save(name, (await get("/me/limits"))[name]);

export function limitItem(name, limits, refresh) {
  const [present, pending] = [limits[name], pendingOf(limits, name)];
  const alert = h("p.error", { role: "alert" });
  const button = (label, work) => h("button.small", { onclick: () => onceAtATime(item, alert, () => work().then(refresh)) }, label);
  const item = h("div.limit", { role: "group", "aria-label": capital(LIMIT_NAMES[name]) },
    h("div", {}, h("strong", {}, `${capital(LIMIT_NAMES[name])}: ${present ?? "none"}`), h("p.muted", {}, ABOUT[name])),
    h("div.row", {},
      button(present ? "Change" : "Set", () => askAmount(name, present)),
      present !== null && pending?.value !== null && button("Remove", () => askToRemove(name))),
    pending && h("p.row.pending", {}, pendingText(pending), button("Call that off", () => callOff(name))),
    alert);
  return item;
}
