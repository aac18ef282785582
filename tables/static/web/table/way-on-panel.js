// For a player who has nothing to do and could wait for ever: nobody deals, the chips are gone, or the game is over.

import { getRefill } from "../pages/account.js";
import { get } from "../api/api.js";
import { h } from "../ui/dom.js";
import { keyedButton } from "../ui/keys.js";
import { lobbyLink, playNowLink } from "../ui/message-page.js";
import { cents } from "../ui/money.js";
import { createRefillOffer, readRefill } from "../pages/refill.js";
import { addChips, betsFromBankroll, isBroke, ownSeat } from "./seating.js";
import { standingsLink } from "../tournaments/table-strip.js";
import { playerDeals } from "../ui/words.js";

const needsDealer = (view) => playerDeals(view) && !view.dealer.player && view.status === "open";
const isOutOfChips = (view) => !view.practice && view.phase === "betting" && (ownSeat(view) || view.rules.drop_in) && isBroke(view, ownSeat(view));
const isOver = (view) => view.status === "closed" && (view.hot_seat || view.phase === "betting");

export function isStuck(view) {
  if (view.hot_seat || isOver(view)) return isOver(view);
  return (view.rules.drop_in ? view.you !== null : view.you?.seat != null) && (needsDealer(view) || isOutOfChips(view));
}

export function createWayOnPanel({ attempt, deal, refresh }) {
  let view = null;
  const beDealer = keyedButton("Be the dealer", "K", deal, ".primary");
  const more = h("button.primary", { onclick: () => attempt(() => addChips(view)) }, "Bring more chips");
  const refill = createRefillOffer(() => attempt(refillAndAdd));
  refill.element.hidden = true;
  const forChips = h("span", {}, more, refill.element);
  const practice = h("a.button.primary", { href: "#/practice" }, "Start a new game");
  const standings = h("a.button.primary", {}, "See the standings");
  const elsewhere = h("div.row", {}, playNowLink(), lobbyLink());

  async function chooseSource() {
    more.hidden = betsFromBankroll(view) || cents((await get("/me")).bankroll) < cents(view.rules.min_bet);
    if (more.hidden) refill.show(await readRefill());
    refill.element.hidden = !more.hidden;
  }

  async function refillAndAdd() {
    await getRefill();
    if (betsFromBankroll(view)) return refresh();
    await chooseSource();
    return addChips(view);
  }

  function update(next) {
    const isNewRound = next.round !== view?.round;
    view = next;
    practice.hidden = !view.hot_seat;
    beDealer.hidden = !needsDealer(view);
    standings.hidden = !view.tournament;
    if (view.tournament) standings.href = standingsLink(view.id, view.tournament);
    elsewhere.hidden = view.hot_seat || !isOver(view) || !standings.hidden;
    forChips.hidden = isOver(view) || needsDealer(view);
    if (isNewRound && !forChips.hidden) chooseSource().catch(() => {}); // the dialog tells of the refill too
  }
  return { element: h("fieldset.panel", { "aria-label": "What next" }, h("div.row", {}, beDealer, forChips, practice, standings, elsewhere)), update };
}
