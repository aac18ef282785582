// What stands between a table's address and the table: a newcomer's name, an invite, or a refusal.

import { checkSession, session } from "../api/session.js";
import { ensurePlayer } from "../pages/account.js";
import { OWN_TABLE, get, loadVariants, post, tablePath } from "../api/api.js";
import { asWatcher, watchWith } from "../api/invites.js";
import { isKnownGame } from "../api/variants.js";
import { newClientSeed } from "../api/client-seed.js";
import { h } from "../ui/dom.js";
import { messagePage, playNowLink } from "../ui/message-page.js";
import { notify } from "../ui/notices.js";
import { setTitle, showPage, tableLink } from "../ui/router.js";
import { tablePage } from "./table-page.js";

/** Resolves to the refusal, if there is one. Only this body ever carries the invite, since a proxy may log addresses. */
async function acceptInvite(id, invite, signal) {
  try {
    await post(`${tablePath(id)}/join`, { invite, client_seed: newClientSeed() }, { signal });
  } catch (error) {
    if (signal.aborted || error.code === "unreachable") throw error;
    if (error.code !== "already_seated") return error;
  }
  return null;
}

function refusedPage(refusal) {
  if (["not_found", "invalid"].includes(refusal.code)) {
    const why = "It was cut short, or the table's owner has made a new one. Ask them for the link again.";
    return messagePage("This link does not work", why, playNowLink());
  }
  const [way, href] = refusal.way ?? [];
  const retry = h("button", { onclick: showPage }, "Try again");
  return messagePage("No seat just now", refusal.message, way ? h("a.button.primary", { href }, way) : playNowLink(), retry);
}

export async function doorPage(signal, id, query) {
  const invite = query.get("invite");
  watchWith(id, query.get("watch"));
  setTitle("Tables");
  if (invite || id === OWN_TABLE) {
    const welcome = invite ? "You are invited to a table. Give a name, and you have a seat." : "Give a name, and the dealer is ready for you.";
    if (!(await ensurePlayer({ welcome, signal }))) {
      if (session.ban) return messagePage("You cannot play now", "Your account and your bankroll are kept while you are banned.");
      return messagePage("Only a name is missing", welcome, h("button.primary", { onclick: showPage }, "Give a name"));
    }
  }
  const refusal = invite && (await acceptInvite(id, invite, signal));
  let view;
  try {
    view = await get(asWatcher(id, tablePath(id)), { signal });
  } catch (error) {
    if (error.code !== "not_found") throw error;
    await checkSession(); // if the player was signed out elsewhere, this starts the page again
    signal.throwIfAborted();
    return refusal ? refusedPage(refusal) : messagePage("No table here", error.message, playNowLink());
  }
  if (!isKnownGame(view)) await loadVariants({ signal }); // the server has gained it since this page was loaded
  signal.throwIfAborted();
  if (refusal) notify(refusal.message); // a member may still watch
  if (invite) history.replaceState(null, "", tableLink(id)); // or a reload would seat whoever has left
  return tablePage(signal, view);
}
