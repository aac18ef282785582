// Times and dates as the player's own clock and language have them.

export const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC";
export const DAY_MS = 24 * 3_600_000;

const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
// A bare date is read as midnight UTC, which is another day further west.
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });

/** For a sentence, with the month as a word. */
export const momentText = (instant) => MOMENT.format(new Date(instant));
export const dateText = (date) => DATE.format(new Date(date));

/** That hour of the local day, so many days from today. */
export function localHour(hour, days = 0) {
  const today = new Date();
  return new Date(today.getFullYear(), today.getMonth(), today.getDate() + days, hour);
}
