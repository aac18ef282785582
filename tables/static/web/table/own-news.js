// What has happened to the player, and no view says any more. It stays on show until they play on.

import { cents } from "../ui/money.js";
import { nameOf } from "../ui/names.js";
import { session } from "../api/session.js";
import { outcomeText } from "../ui/words.js";

const WHY_UNSEATED = {
  left: "You have left the table.",
  idle: "You lost your seat, because you did not play for a while.",
  removed: "You were removed from the table.",
  closed: "The table closed.",
  cannot_pay: "Your turn for a seat came, but your bankroll could not pay the buy-in.",
  cannot_cover: "Your stake no longer covers the bets, so you stopped dealing.",
  yielded: "You have dealt your share, so the deal passed on.",
};

function farewell(view, { seat, reason, amount, new_season: isNewSeason }) {
  if (isNewSeason) return "A new season is starting, so everyone leaves the tables. Sit down again to play with your new bankroll.";
  if (view.tournament && reason !== "removed") return reason === "closed" ? "" : "You have left, and forfeited the tournament.";
  if (seat === null && reason !== "cannot_pay") return reason === "left" ? "You have left the queue." : "You lost your place in the queue.";
  const returned = cents(amount) && !view.practice && !view.own_currency ? ` ${amount} went back to your bankroll.` : "";
  if (reason === "closed" && view.deleted) return `The table was deleted.${returned}`;
  return (WHY_UNSEATED[reason] ?? WHY_UNSEATED.left) + returned;
}

export function createOwnNews() {
  let seat = null; // as the events have it, which a view may be ahead of
  let [aboutMe, aboutDealer, result] = ["", "", ""];

  function hear(view, event, previous) {
    const isMine = event.player ? event.player === session.username : event.seat === seat && seat !== null;
    const own = event.results?.find((each) => each.player === session.username);
    if (own) result = event.void ? "The round was void. " : `You ${outcomeText(own.net)}. `;
    if (event.type === "deal") result = "";
    if (isMine && event.type === "left" && event.reason === "left" && view.rules.drop_in) seat = null; // as after every round
    else if (isMine && event.type === "left") [aboutMe, aboutDealer, seat] = [result + farewell(view, event), "", null];
    else if (isMine && event.type === "leaving" && event.new_season) aboutMe = "A new season is starting. This is your last round of the old one.";
    else if (isMine && event.type === "leaving" && event.reason === "removed") aboutMe = "You are being removed from the table.";
    else if (isMine && event.type === "timeout") aboutMe = "You ran out of time.";
    else if (isMine && event.type === "bet" && view.tournament && previous?.type === "timeout" && previous.seat === seat) aboutMe = "You ran out of time, and bet the minimum.";
    else if (isMine && ["joined", "queued", "bet", "move"].includes(event.type)) aboutMe = result = "";
    else if (event.seat === 0 && event.type === "leaving" && seat) aboutDealer = "The dealer leaves after this round.";
    else if (event.seat === 0 && event.type === "left" && seat) aboutDealer = `${nameOf(view, event)} has stopped dealing.`;
    if (event.type === "joined" && event.seat === 0) aboutDealer = "";
    if (event.type === "joined" && isMine) seat = event.seat;
  }

  function tell(view, events) {
    if (view.hot_seat) return;
    events.forEach((event, index) => hear(view, event, events[index - 1]));
    seat = view.you?.seat ?? seat;
  }
  return { tell, text: () => [aboutMe, aboutDealer].filter(Boolean).join(" ") };
}
