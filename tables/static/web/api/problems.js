// The API's refusals in a player's words. Its own are for programmers, and name routes, headers and fields.

import { DAY_MS, momentText } from "../ui/times.js";
import { LIMIT_NAMES } from "../ui/words.js";

const INSTANT = /\d{4}-\d\d-\d\dT[\d:.]+(?:Z|\+00:00)/g;
const OWN_LIMIT = new RegExp(`(?<=^Your )(${Object.keys(LIMIT_NAMES).join("|")})`);
const API_WORDS = /\/api\/|\b(GET|POST|PUT|PATCH|DELETE)\b|[`{}]|\w_\w+:|": |CSRF|Idempotency/;
const TOO_LATE = "Too late: the table had moved on.";
const AWAY = "The server does not answer. Check your connection and try again.";

// Where nothing of the API's text is worth keeping.
const BY_CODE = {
  unreachable: AWAY,
  busy: AWAY,
  stale_turn: TOO_LATE,
  not_your_turn: TOO_LATE,
  betting_closed: TOO_LATE,
  not_seated: "You no longer have a seat at this table.",
  not_found: "There is no such table, or it is private and takes its owner's latest link. A practice game is cleared away after a day without play.",
  server_error: "Something went wrong on the server. Try again.",
};
// Where no sentence of it is fit to show.
const OTHERWISE = {
  not_authenticated: "You are signed out. Sign in again to go on.",
  forbidden: "That was not allowed. Reload the page and try again.",
};
const WAYS_ON = [
  [/Add to it with/, "Add chips first."],
  [/practice tables, which is the limit/, "End one of your open games under Practice."],
  [/private tables, which is the limit/, "Open one under Your tables, and delete it with Manage."],
];

/** With limits by the names that their page gives them, and times by the player's clock. */
function localised(sentence) {
  const nextUtcMidnight = (Math.floor(Date.now() / DAY_MS) + 1) * DAY_MS;
  return sentence
    .replace(OWN_LIMIT, (name) => LIMIT_NAMES[name])
    .replace("with your live bets", "to bet, counting the bets that you have out")
    .replace("It lifts enough for this by", "There is room for this bet again by")
    .replace(INSTANT, momentText)
    .replace("at 00:00 UTC", `on ${momentText(nextUtcMidnight)}`);
}

function inWords({ code, detail = "", errors }) {
  if (BY_CODE[code]) return BY_CODE[code];
  if (errors?.current_password) return "Your current password is not right.";
  if (/CSRF/.test(detail)) return OTHERWISE.forbidden;
  const text = errors ? Object.values(errors).flatMap((each) => Object.values(each)).flat().join(" ") : detail;
  const kept = text.split(/(?<=\.) /).filter((sentence) => !API_WORDS.test(sentence)).map(localised);
  const ways = WAYS_ON.filter(([pattern]) => pattern.test(text)).map(([, way]) => way);
  return [...kept, ...ways].join(" ") || (OTHERWISE[code] ?? "That did not work. Try again.");
}

export class Problem extends Error {
  constructor(problem) {
    super(inWords(problem));
    this.code = problem.code;
    if (/your bankroll is/.test(problem.detail)) this.way = ["Get the daily refill", "#/bankroll"];
    if (OWN_LIMIT.test(problem.detail) || /^You are on a break/.test(problem.detail)) this.way = ["See your limits", "#/limits"];
  }
}
