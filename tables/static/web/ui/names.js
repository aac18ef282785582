// What people are called on show. Anyone may take any display name, so who somebody is goes by `player`, the username.

import { isolated } from "./dom.js";

/** Equal for names that differ only in case, width, spaces or what cannot be seen. */
const asRead = (name) => name.normalize("NFKC").toLowerCase().replace(/[\s\p{Default_Ignorable_Code_Point}]/gu, "");

export const queued = (view) => view.queue.map((player, index) => ({ player, display_name: view.queue_display_names[index] }));
export const everyoneAt = (view) => [...(view.dealer.player ? [view.dealer] : []), ...view.seats, ...queued(view)];

/** Whether it takes the username to tell this person from another of these. */
export function hasNamesakeAmong(people, { player, display_name: name }) {
  return name !== player && people.some((other) => other.player !== player && asRead(other.display_name) === asRead(name));
}

export const hasNamesake = (view, person) => hasNamesakeAmong(everyoneAt(view), person);

/** For a sentence. `person` is a seat, a dealer, an event or a result. */
export function nameOf(view, person) {
  return isolated(person.display_name) + (hasNamesake(view, person) ? ` ${isolated(`(${person.player})`)}` : "");
}

export function nameAt(view, number) {
  const person = number === 0 ? view.dealer : view.seats.find((seat) => seat.seat === number);
  if (person?.player) return nameOf(view, person);
  return number === 0 ? "Dealer" : `Seat ${number}`;
}
