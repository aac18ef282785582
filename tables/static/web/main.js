import { bankrollPage } from "./bankroll-page.js";
import { h } from "./dom.js";
import { lobbyPage } from "./lobby-page.js";
import { practicePage } from "./practice-page.js";
import { showFailure, showPage, startRouter } from "./router.js";
import { loadSession, session, sessionChanges, signIn } from "./session.js";
import { tablePage } from "./table-page.js";

sessionChanges.addEventListener("change", () => {
  document.querySelector("#account").replaceChildren(session.username
    ? h("a.who", { href: "#/bankroll" }, session.username)
    : h("button.small", { onclick: async () => (await signIn()) && showPage() }, "Sign in"));
});

loadSession().then(() => startRouter([
  [/^#\/$/, lobbyPage],
  [/^#\/tables\/([^/]+)$/, tablePage],
  [/^#\/practice$/, practicePage],
  [/^#\/bankroll$/, bankrollPage],
]), showFailure);
