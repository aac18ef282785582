// Deleting one's account.

import { BASE, call, get } from "../api/api.js";
import { ask } from "../ui/dialog.js";
import { field, h } from "../ui/dom.js";
import { tableLink } from "../ui/router.js";
import { forgetDeletedPlayer, session } from "../api/session.js";
import { tableTitle } from "./table-title.js";

export const exportLink = () => h("a.button", { href: `${BASE}/me/export`, download: true }, "Download my data");

async function stillSeated(options) {
  const seat = (await get("/me", options)).seats.find((each) => !each.practice);
  const error = new Error("Nothing was deleted, because you still have chips at a table. Finish your hand and leave the table, then try again.");
  return Object.assign(error, { way: seat && [`Go to the table: ${tableTitle(seat)}`, tableLink(seat.table)] });
}

export function deleteAccount() {
  const { username } = session;
  let mayHaveArrived = false;
  return ask({
    title: "Delete your account?",
    content: [
      h("p", {}, "Your name, bankroll, limits and private tables go for good. ", h("strong", {}, "This cannot be undone.")),
      field(`Type your username, ${username}`, { name: "confirm", required: true, autocomplete: "off", autocapitalize: "none" }),
    ],
    confirm: "Delete for good",
    async submit(values, options) {
      if (values.get("confirm").trim().toLowerCase() !== username.toLowerCase()) throw new Error(`That is not your username. Type ${username}.`);
      // After a lost answer, being signed out is the sign of success. So it must not have been so before.
      if (!mayHaveArrived) await get("/me", options);
      mayHaveArrived = true;
      try {
        await call("DELETE", "/me", { confirm: username }, options);
      } catch (error) {
        mayHaveArrived = ["unreachable", "busy"].includes(error.code);
        if (error.code === "already_seated") throw await stillSeated(options);
        if (error.code !== "not_authenticated") throw error;
      }
      forgetDeletedPlayer();
    },
  });
}
