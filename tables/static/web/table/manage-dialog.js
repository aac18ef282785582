// All that a private table's owner can do. It keeps up with the table while it is open.

import { call, get, tablePath } from "../api/api.js";
import { h, keyedList, reporting, setText } from "../ui/dom.js";
import { createInviteBox } from "./invite-box.js";
import { everyoneAt, nameOf } from "../ui/names.js";
import { notify } from "../ui/notices.js";
import { changeSettings, deleteTable, kick, renewInvite } from "./private-table.js";
import { whileHere } from "../ui/router.js";
import { session } from "../api/session.js";

const STATUS_BUTTON = { open: "Pause", paused: "Resume", closed: "Reopen" };

export function createManageDialog({ receive }) {
  let view = null;
  let members = [];
  let membersReadFor = ""; // they change only with the invite, or with who is at the table
  const button = (label, onclick) => h("button.small", { onclick }, label);
  const alert = h("p.error", { role: "alert" });
  const invite = createInviteBox();
  const status = button("", () => reporting(alert, () => whileHere(switchStatus)));
  const guests = h("ul.games", { "aria-label": "Guests" });
  const showGuests = keyedList(guests, (person) => person.player, createGuest);
  const nobody = h("p.muted", {}, "Nobody else is here yet.");
  const dialog = h("dialog", { "aria-label": "Manage the table", onclose: () => dialog.remove() },
    h("h2", {}, "Manage the table"),
    h("div.stack", {}, invite.element,
      h("div.powers", {}, status, button("Settings", () => changeSettings(view)), button("New link", () => renewInvite(view)),
        button("Delete", deleteAndGo)),
      alert, guests, nobody,
      h("div.row", {}, h("button", { autofocus: true, onclick: () => dialog.close() }, "Done"))));

  async function switchStatus(options) {
    receive(await call("PATCH", tablePath(view.id), { status: view.status === "open" ? "paused" : "open" }, options));
  }

  async function deleteAndGo() {
    if (!(await deleteTable(view))) return;
    notify("The table is deleted.");
    if (view.phase !== "betting") dialog.close(); // there may be a hand to play out
    else location.replace("#/");
  }

  function createGuest() {
    let person = null;
    const [name, remove] = [h("span"), button("Remove", () => kick(view, person))];
    function updateGuest(next) {
      person = next;
      setText(name, nameOf(view, person) + (person.leaving ? " is leaving" : person.isAway ? " is not at the table" : ""));
      remove.ariaLabel = `Remove ${person.player}`;
    }
    return { element: h("li", {}, name, remove), update: updateGuest };
  }

  async function readMembers() {
    const readFor = [view.invite, ...everyoneAt(view).map((person) => person.player)].join();
    if (!dialog.open || readFor === membersReadFor) return;
    membersReadFor = readFor;
    await reporting(alert, async () => {
      const { results } = await get(`${tablePath(view.id)}/members`);
      if (readFor !== membersReadFor) return; // a later read is on its way
      members = results;
      update(view);
    });
  }

  function update(next) {
    view = next;
    if (view.deleted) return dialog.close(); // nothing is left to manage, or to reopen
    const present = everyoneAt(view).filter((person) => person.player !== session.username);
    const away = members.filter(({ player }) => !present.some((person) => person.player === player));
    const others = [...present, ...away.map((member) => ({ ...member, isAway: true }))];
    invite.update(view);
    setText(status, STATUS_BUTTON[view.status]);
    showGuests(others);
    nobody.hidden = others.length > 0;
    readMembers();
  }

  function open() {
    alert.replaceChildren();
    document.body.append(dialog);
    dialog.showModal();
    membersReadFor = "";
    readMembers();
  }
  return { open, update };
}
