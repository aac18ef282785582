// What a player can do to hold back or to go: limits, a break, their data, and deletion.

import { signIn } from "./account.js";
import { get } from "../api/api.js";
import { breakBox } from "./break.js";
import { deleteAccount, exportLink } from "./deletion.js";
import { h } from "../ui/dom.js";
import { limitItem } from "./limits.js";
import { messagePage } from "../ui/message-page.js";
import { setTitle, showPage } from "../ui/router.js";
import { session } from "../api/session.js";
import { LIMIT_NAMES } from "../api/reasons.js";

const TITLE = "Limits and your data";

const box = (title, ...content) => h("section.box", { "aria-label": title }, h("h2", {}, title), h("div.stack", {}, content.flat()));

export async function limitsPage(signal) {
  setTitle(TITLE);
  if (!session.username) {
    const button = h("button.primary", { onclick: async () => (await signIn()) && showPage() }, "Use my password");
    return messagePage(TITLE, "This browser has no player. Limits belong to one, so sign in or play first.", button);
  }
  const restraints = h("div.stack", { tabindex: -1 });
  let shown = null;

  async function draw() {
    const limits = await get("/me/limits", { signal });
    if (JSON.stringify(limits) === shown) return;
    shown = JSON.stringify(limits);
    const hadFocus = restraints.contains(document.activeElement);
    restraints.replaceChildren(
      box("Limits",
        h("p.muted", {}, "A lower limit holds at once, and a higher one after 24 hours. A hand in play is never stopped, so a double or a split can take you past one."),
        Object.keys(LIMIT_NAMES).map((name) => limitItem(name, limits, refresh))),
      breakBox(limits, refresh));
    if (hadFocus) restraints.focus({ preventScroll: true });
  }
  // After a cancelled dialog too, whose change may have arrived unanswered.
  const refresh = () => void draw().catch(() => {}); // the next look tries again

  await draw();
  addEventListener("focus", refresh, { signal });
  return h("div.page.narrow", {}, h("h1", {}, TITLE), restraints,
    box("Your data",
      h("p.muted", {}, "One ZIP file has all that is kept about you: your account, ledger, hands, bets, visits, days and mistakes."),
      h("p", {}, exportLink())),
    box("Delete your account",
      h("p.muted", {}, "Your name goes from all records, and your bankroll is lost. Your hands stay in the books, under a name that leads to nobody. Leave your tables first, and download your data if you want to keep it."),
      h("p", {}, h("button", { onclick: deleteAccount }, "Delete my account"))));
}
