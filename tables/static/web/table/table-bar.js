// The table's name and limits, with what is seldom needed: its rules, more chips, leaving, a reset, and an owner's powers.

import { h, setText } from "../ui/dom.js";
import { changeOwnGame } from "./game-choice.js";
import { createInviteBox } from "./invite-box.js";
import { createManageDialog } from "./manage-dialog.js";
import { everyoneAt } from "../ui/names.js";
import { endGame, resetGame } from "../pages/practice.js";
import { setTitle } from "../ui/router.js";
import { createRulesDialog } from "./rules-dialog.js";
import { addChips, betsFromBankroll, isLeaving, isPresent, showsClock } from "./seating.js";
import { limitsText, ruleList } from "../ui/words.js";

/** A tab shows only the start of its title, so the call to the player comes first. */
function tabTitle(view) {
  if (!view.you?.actions.length) return view.name;
  if (view.phase !== "betting") return `▶ Your turn at ${view.name}`;
  return showsClock(view) ? `▶ Your bet at ${view.name}` : view.name;
}

export function createTableBar(actions) {
  let view = null;
  const button = (label, onclick) => h("button.small", { onclick }, label);
  const [title, rules] = [h("bdi"), h("p.muted")];
  const [invite, manageDialog] = [createInviteBox(), createManageDialog(actions)];
  const topUp = button("Add chips", () => actions.attempt(() => addChips(view)));
  const leave = button("Leave", actions.leave);
  const reset = button("Reset", () => resetGame(view));
  reset.dataset.needs = "open_tables";
  const end = button("End game", async () => (await endGame(view)) && location.replace("#/practice"));
  const game = button("Change game", () => changeOwnGame(view, actions.receive));
  game.dataset.needs = "pick_game";
  const manage = button("Manage", manageDialog.open);
  const rulesDialog = createRulesDialog();
  rulesDialog.button.classList.add("small");
  const buttons = h("div.row", {}, rulesDialog.button, topUp, leave, reset, end, game, manage);
  const element = h("div.table-head", {}, h("div.table-bar", {}, h("h1", {}, title), rules, buttons), invite.element);

  function updateOwnersParts() {
    manage.hidden = !view.invite || view.deleted;
    invite.element.hidden = !view.invite || view.status === "closed";
    if (!view.invite) return;
    invite.element.classList.toggle("answered", everyoneAt(view).length > 1);
    invite.update(view);
    manageDialog.update(view);
  }

  function update(next) {
    view = next;
    const waiting = view.pending_rules ? ["New rules after this round"] : [];
    setTitle(tabTitle(view));
    setText(title, view.name);
    setText(rules, [limitsText(view), ...ruleList(view), ...waiting].join(" · "));
    topUp.hidden = view.you?.seat == null || betsFromBankroll(view) || isLeaving(view) || Boolean(view.tournament);
    leave.hidden = !isPresent(view) || view.hot_seat || view.solo || (view.rules.drop_in && !view.turn) || isLeaving(view) || Boolean(view.tournament?.over);
    setText(leave, view.rules.drop_in ? "Stand and leave" : "Leave");
    reset.hidden = end.hidden = !(isPresent(view) && view.hot_seat);
    game.hidden = !(view.solo && view.you.owner);
    rulesDialog.update(view);
    updateOwnersParts();
  }
  return { element, update };
}
