// Taking a bet back before the deal. The button stands apart from the moves, so that a late press lands on none of them.

import { call, get, tablePath } from "../api/api.js";
import { keyedButton } from "../ui/keys.js";
import { cents } from "../ui/money.js";

/** At a hot-seat table, the last seat that has bet. */
function bettor(view) {
  if (view.phase !== "betting" || view.you?.seat == null || view.tournament) return undefined;
  return view.seats.findLast((seat) => cents(seat.bet) > 0 && (view.hot_seat || seat.seat === view.you.seat));
}

/** Resolves to the view. It names the seat and the round, so that a second try can take back nothing else. */
export async function takeBetBack(view, options) {
  const path = tablePath(view.id);
  try {
    return await call("DELETE", `${path}/bet`, { seat: bettor(view).seat, round: view.round }, options);
  } catch (error) {
    if (error.code !== "illegal_move") throw error;
    return get(path, options); // it is back already, by another tab
  }
}

export function createTakeBack({ takeBack }) {
  const element = keyedButton("Take back", "U", takeBack, ".small");
  function update(view, busy) {
    const seat = bettor(view);
    element.hidden = !seat;
    element.disabled = busy;
    element.title = seat ? `Take back the bet of ${seat.bet} at seat ${seat.seat}` : "";
  }
  return { element, update };
}
