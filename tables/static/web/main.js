import { loadVariants } from "./api/api.js";
import { loadPermissions } from "./api/permissions.js";
import { banText } from "./api/reasons.js";
import { signIn } from "./pages/account.js";
import { bankrollPage } from "./pages/bankroll-page.js";
import { h, isolated, setText } from "./ui/dom.js";
import { handleDownloads } from "./ui/downloads.js";
import { doorPage } from "./table/door-page.js";
import { leaderboardPage } from "./pages/leaderboard-page.js";
import { limitsPage } from "./pages/limits-page.js";
import { hideLinkSecret, linkPage } from "./pages/link-page.js";
import { lobbyPage } from "./pages/lobby-page.js";
import { notify } from "./ui/notices.js";
import { practicePage } from "./pages/practice-page.js";
import { ignoreDoublePresses } from "./ui/presses.js";
import { showFailure, showPage, startRouter } from "./ui/router.js";
import { loadSession, session, sessionChanges, watchSession } from "./api/session.js";
import { watchService } from "./pages/service.js";
import { returnPage } from "./pages/ways-in.js";
import { tournamentListPage } from "./tournaments/lists.js";
import { watchForSeat } from "./tournaments/seat-call.js";
import { tournamentPage } from "./tournaments/tournament-page.js";
import { trainerPage } from "./trainer/trainer-page.js";

const who = h("a.who", { href: "#/bankroll" });
const signInButton = h("button.small", { onclick: async () => (await signIn()) && showPage() }, "Sign in");

sessionChanges.addEventListener("change", () => {
  const shown = session.username ? who : signInButton;
  setText(who, isolated(session.display_name ?? ""));
  if (!shown.isConnected) document.querySelector("#account").replaceChildren(shown);
});

sessionChanges.addEventListener("change", loadPermissions);

// A ban has a line of its own, since a notice goes away with the page.
const banLine = h("p.ban", { role: "alert" });
sessionChanges.addEventListener("change", () => {
  if (!session.ban) return banLine.remove();
  setText(banLine, banText(session.ban));
  if (!banLine.isConnected) document.querySelector("main").before(banLine);
});

sessionChanges.addEventListener("elsewhere", () => {
  showPage();
  if (session.username) notify(`You are playing as ${isolated(session.display_name)}, as in your other tab.`);
  else if (!session.ban) notify("You were signed out: in another tab, by a new password, or by the operator. Sign in to go on.", { lasting: true });
});

sessionChanges.addEventListener("deleted", () => {
  history.replaceState(null, "", "#/"); // the page on show was that player's
  showPage();
  notify("Your account is deleted, and this browser has forgotten you.");
});

function signInPage() {
  if (session.username) location.replace("#/");
  else signIn().then(() => location.hash === "#/sign-in" && location.replace("#/"));
  return h("div.page");
}

hideLinkSecret();
addEventListener("hashchange", hideLinkSecret);
ignoreDoublePresses();
handleDownloads();
const service = watchService();
loadSession().then(() => Promise.all([loadVariants(), loadPermissions(), service])).then(() => {
  watchSession();
  watchForSeat();
  startRouter([
    [/^#\/$/, lobbyPage],
    [/^#\/tables\/([^/]+)$/, doorPage],
    [/^#\/tournaments$/, tournamentListPage],
    [/^#\/tournaments\/([^/]+)$/, tournamentPage],
    [/^#\/practice$/, practicePage],
    [/^#\/link\/?$/, linkPage],
    [/^#\/sign-in$/, signInPage],
    [/^#\/return$/, returnPage],
    [/^#\/bankroll$/, bankrollPage],
    [/^#\/trainer\/?(|running-count|true-count|indices)$/, trainerPage],
    [/^#\/leaderboard$/, leaderboardPage],
    [/^#\/limits$/, limitsPage],
  ]);
}, showFailure);
