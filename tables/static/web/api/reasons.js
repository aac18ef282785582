// The API's errors in a player's words, chosen by `reason` and filled in from `params`.
// The server's own sentences are for programmers, and may change. That includes the param `message`.

import { momentText } from "../ui/times.js";
import { sideBetTitle } from "./variants.js";

/** @import { KnownReason, Problem } from "openapi" */
/** @typedef {Record<string, unknown>} Params */
/** @typedef {[label: string, href: string]} WayOn A link to the page where the player can get past an error. */
/**
 * An error response, or a failure that the browser noticed itself and that has only a code.
 * @typedef {Partial<Pick<Problem, "reason" | "detail">> & { code?: string, params?: Params }} Failure
 */

export const LIMIT_NAMES = { max_bet: "bet limit", loss_per_day: "daily loss limit", loss_per_week: "weekly loss limit" };

const SIGNED_OUT = "You are signed out. Sign in again to go on.";
const TOO_LATE = "Too late: the table had moved on.";
const AWAY = "The server does not answer. Check your connection and try again.";
const IN_THE_APP = "Bets, and moves that cost more, are placed in the app.";
const NOT_ACCEPTED = "That was not accepted. Check it and try again.";

/** @type {Record<string, string>} */
const RULE_CONFLICTS = {
  min_bet: "The smallest bet cannot be above the largest.",
  seats: "The shoe has too few cards for so many seats.",
};

/** @type {Record<string, string | undefined>} */
const INVALID_VALUES = {
  password: "This password is not allowed here. Choose another.",
};

/** @param {Params} params */
const nameTaken = ({ username }) => `The name ${username} is taken.`;

/** @param {Params} params */
const banned = ({ why }) => `You are banned. ${why}`.trim();

/** @param {Params} params */
const bannedUntil = ({ until, why }) => `You are banned until ${momentText(until)}. ${why}`.trim();

/** @param {Params} ban The `ban` of a session. */
export const banText = (ban) => (ban.until ? bannedUntil(ban) : banned(ban));

/** @param {Params} params */
function lossLimit({ limit, max, left }) {
  const [name, period] = limit === "loss_per_week" ? [LIMIT_NAMES.loss_per_week, "7 days"] : [LIMIT_NAMES.loss_per_day, "24 hours"];
  return `Your ${name} is ${max} in ${period}, which leaves ${left} to bet, counting the bets that you have out.`;
}

/**
 * The reasons that deserve more than the sentence of their code.
 * @type {Partial<Record<KnownReason, (params: Params) => string>>}
 */
export const BY_REASON = {
  // What was typed into a form
  invalid_value: ({ field }) => INVALID_VALUES[String(field)] ?? NOT_ACCEPTED,
  field_required: () => "Fill in every field.",
  not_an_integer: ({ min, max }) => `Give a whole number from ${min} to ${max}.`,
  wrong_length: ({ max }) => `Give 1 to ${max} characters.`,
  unprintable: ({ character }) => `The character ${character} is not printable text.`,
  not_an_amount: () => "Give an amount in plain digits, such as 10 or 10.50.",
  amount_has_comma: () => "Use a point for the cents and no commas, as in 1000.50.",
  amount_too_precise: () => "An amount has at most two decimal places.",
  amount_not_whole: () => "Give a whole amount, without cents.",
  amount_too_large: ({ max }) => `An amount is at most ${max}.`,
  amount_not_positive: () => "The amount must be above zero.",

  // Names, passwords and accounts
  bad_username: () => "Give your username, which has only letters from A to Z, digits and _ . -. You were shown it when you set your password.",
  name_invisible: () => "Give at least one character that can be seen.",
  name_reserved: () => "This could be taken for the house's dealer. Choose another name.",
  username_taken: nameTaken,
  username_taken_short_key: nameTaken,
  password_too_short: ({ min_length: least }) => `This password is too short. It must contain at least ${least} characters.`,
  password_too_common: () => "This password is too common.",
  password_entirely_numeric: () => "This password is entirely numeric.",
  password_too_similar: () => "The password is too similar to your name.",
  own_table_needs_token: () => SIGNED_OUT,
  wrong_current_password: () => "Your current password is not right.",
  link_spent_or_expired: () => "This link has been used already, or has expired. Ask for a new one where you got it.",
  wrong_credentials: () => "The username or the password is wrong, or this player has no password.",
  second_factor_missing: () => "Now give the code from your authenticator app, or a recovery code.",
  second_factor_wrong: () => "That code is wrong, or has been used.",
  second_factor_not_set_up: () => "Staff need a second factor. Sign in at /admin/ to set one up.",
  too_many_codes: () => "There were too many wrong codes. Try again in five minutes.",
  passkey_refused: () => "That passkey was not accepted. It may have been removed from its account.",
  too_many_passkeys: ({ max }) => `You can have at most ${max} passkeys. Remove one first.`,
  app_player_password: () => "An app's players have no passwords.",
  user_may_not: () => "Your app does not allow that here.",
  banned,
  banned_until: bannedUntil,
  player_disabled: banned,
  player_disabled_until: bannedUntil,
  name_of_staff: () => "This could be taken for a member of staff. Choose another name.",
  name_locked: () => "Staff have locked your display name, so only they can change it.",
  player_deleted: () => "This player has been deleted.",
  registration_closed: () => "Registration is closed. Ask the operator for an account.",
  deletion_not_confirmed: () => "Give your username. This cannot be undone.",
  cannot_delete_account: () => "Only their app deletes its players, and staff must first cease to be staff.",

  // Opening and running a table
  // A table's field is `rules.seats`, and a tournament's just `seats`.
  rules_conflict: ({ field }) => RULE_CONFLICTS[String(field).replace("rules.", "")] ?? "These rules do not go together.",
  limit_outside_parent: ({ min, max }) => `Give an amount from ${min} to ${max}, the limits of this game's public table.`,
  seats_above_parent: ({ max }) => `Give at most ${max} seats, as at this game's public table.`,
  seat_in_use: ({ seat }) => `Seat ${seat} is taken, so it cannot be removed.`,
  name_repeated: ({ name }) => `The name ${name} would be at the table twice.`,
  too_many_players: ({ count, max }) => `${count} players do not fit into ${max} seats.`,
  only_a_dealer: () => "Name at least one player besides the dealer.",
  like_needs_dealer: () => "A player deals in that game, so it cannot be played alone.",
  like_not_open: () => "That game's public table is not open. Choose another game.",
  parent_closed: ({ like }) => `This table has the game of ${like}, which is closed.`,
  paused_by_staff: ({ why }) => `Staff have paused this table: ${why}`,
  original_paused: () => "This table is paused, because the table whose game it plays is paused.",
  maintenance: () => "No bets are taken during maintenance. You can play on when it is over.",
  new_season: () => "A new season is starting. You can play again once any round that you are in has ended.",
  cannot_be_drop_in: () => "Only a listed table that the house deals can be a drop-in table.",
  drop_in_while_seated: () => "A table can become or cease to be a drop-in table only while nobody is seated.",
  table_deleted: () => "This table was deleted, so it stays closed.",
  player_not_here: ({ name }) => `${name} has neither a seat nor a place in the queue here.`,
  practice_table_limit: ({ max }) => `You have ${max} practice tables, which is the limit. End one of your open games under Practice.`,
  private_table_limit: ({ max }) =>
    `You have ${max} private tables, which is the limit. Open one under Your tables, and delete it with Manage.`,
  private_tables_per_day: ({ max }) => `A player can open ${max} private tables in 24 hours.`,
  app_table_limit: ({ max }) => `This app may have ${max} tables, and has them all.`,

  // Taking a seat
  needs_invite: () => "A seat here takes an invite from the table's owner.",
  other_app: () => "This table is for the players of another app or site.",
  table_not_open: ({ status }) => `This table is ${status}: it takes no joins and no bets.`,
  takes_no_joins: () => "A hot-seat table takes no joins: its owner moves for every seat.",
  queue_full: ({ max }) => `The table is full, and so is its queue of ${max}. Try another.`,
  table_full: () => "The table is full for this round. Bet again when it is over.",
  seats_are_by_bet: () => "At a drop-in table, a bet takes a seat for one round.",
  no_bet_here: () => "You have no bet in this round.",
  already_queued: () => "You are already in this table's queue.",
  seated_at_same_game: ({ table }) => `You are already at the table ${table}, which has this game.`,
  chips_in_play: ({ table }) => `You have chips in play at ${table}. Finish and leave first.`,
  still_leaving: ({ seat }) => `You already have seat ${seat} at this table, until the round that you left is over.`,
  buy_in_below_min: ({ min }) => `Bring at least the minimum bet, ${min}.`,
  dealer_buy_in_too_small: ({ min }) => `The dealer needs at least ${min}, to cover a minimum bet from every seat.`,

  // Bets and moves
  bet_below_min: ({ min }) => `The smallest bet at this table is ${min}.`,
  bet_above_max: ({ max }) => `The largest bet at this table is ${max}.`,
  bet_already_placed: ({ amount }) => `You have already bet ${amount} on this round.`,
  round_running: () => "A round is running. You can bet when it is over.",
  too_many_boxes: ({ max }) => `This table's limit of boxes for a seat is ${max}.`,
  side_bet_above_main: ({ side_bet: name, max }) => `${sideBetTitle(String(name))} may not be more than your main bet of ${max}.`,
  side_bet_above_max: ({ side_bet: name, max }) => `The most for ${sideBetTitle(String(name))} at this table is ${max}.`,
  side_bet_not_offered: ({ side_bet: name }) => `This table has no ${sideBetTitle(String(name))}.`,
  no_earlier_bet: () => "There is no earlier bet of yours to repeat.",
  amount_above_max: ({ max }) => `The most for this move is ${max}.`,
  no_dealer: () => "Nobody is dealing.",
  dealer_stake_too_small: ({ max }) => `The dealer's stake cannot cover that. The most you can bet is ${max}.`,
  dealer_cannot_cover_all: () => "The dealer cannot cover these bets together. Bet less, or add chips.",
  take_back_limit: ({ max }) => `A seat can take back ${max} bets from one deal to the next.`,
  top_up_limit: ({ max }) => `A seat can be topped up ${max} times from one deal to the next.`,
  round_event_limit: () => "Too much has happened in this round. Try again when it is over.",
  advice_disabled: () => "Advice is turned off at this table.",
  table_has_no_odds: () => "This game has no odds or advice.",

  // Tournaments
  prizes_not_whole: ({ total }) => `The prizes must add up to 100%, and these make ${total}%.`,
  advance_too_many: ({ max }) => `At most half of the seats go on, which is ${max}.`,
  chips_below_min: ({ min }) => `The chips must cover the smallest bet, ${min}.`,
  race_needs_end: () => "Say when the race ends.",
  knockout_has_no_end: () => "A knockout ends with its final, so it takes no time for its end.",
  ends_before_start: () => "It must end after it starts.",
  time_has_passed: () => "That time has passed.",
  time_too_far: ({ days }) => `Give a time in the next ${days} days.`,
  repeat_needs_start: () => "A tournament that repeats needs the time of its first start.",
  repeat_refuses_players: () => "A tournament that repeats starts by the clock, and not at a number of players.",
  free_tournaments_only: () => "Your coins are in the app, so a tournament here is free.",
  tournament_needs_house: () => "A player deals in that game. Choose one that the house deals.",
  not_the_host: () => "Only its host or staff can start or cancel a tournament.",
  started_needs_staff: () => "This tournament has started, so only staff can cancel it.",
  own_tournament: () => "You play in this tournament, so another member of staff must do that.",
  run_by_tournament: () => "This table is run by its tournament, and closes with it.",
  tournament_not_found: () => "There is no such tournament, or it is private and takes the whole link from its host.",
  not_entered: () => "You have not entered this tournament.",
  already_entered: () => "You have already entered this tournament.",
  other_bet: ({ seat }) => `Bets are made in turn, and the table is waiting for seat ${seat}.`,
  not_in_tournament: () => "That is not possible at a tournament's table.",
  tournament_started: () => "This tournament has started.",
  tournament_over: () => "This tournament is over.",
  tournament_full: ({ max }) => `This tournament is full, with ${max} entrants.`,
  tournament_limit: ({ max }) => `You have ${max} unfinished tournaments, which is the limit. Cancel one, or wait for one to end.`,
  tournaments_per_day: ({ max }) => `You can open ${max} tournaments in 24 hours.`,
  prize_above_cap: ({ max }) => `With this entry, an entrant could win more than ${max} from other players in a day, which is the cap. Try a smaller fee.`,

  // Money and limits
  bankroll_too_small: ({ cost, available, short }) => `That takes ${cost} and your bankroll is ${available}, which is ${short} short.`,
  stake_too_small: ({ cost, available, short }) =>
    `That takes ${cost} and your stake is ${available}, which is ${short} short. Add chips first.`,
  stake_needs_key: () => IN_THE_APP,
  wrong_payment: () => IN_THE_APP,
  pay_not_taken: () => IN_THE_APP,
  pay_needs_idempotency_key: () => IN_THE_APP,
  payment_cancelled: () => "The app has cancelled that bet.",
  app_keeps_balances: () => "Your coins are in the app, so you have no bankroll here.",
  no_bankroll: () => "Your coins are in the app, so you play alone or at its drop-in tables.",
  refills_disabled: () => "The operator has turned refills off.",
  season_limit: ({ max }) => `At most ${max} seasons can be started in 24 hours.`,
  season_not_found: () => "There is no such season.",
  season_given_twice: () => "Choose either a season or another period.",
  refill_not_needed: ({ below, worth }) => `A refill is for players with less than ${below}. You have ${worth}, chips in play included.`,
  refill_already_taken: ({ until }) => `You have had today's refill. The next can be had from ${momentText(until)}.`,
  daily_cap: ({ max, until }) => `You have won ${max} from other players today, which is the cap. It lifts on ${momentText(until)}.`,
  own_max_bet: ({ max }) => `Your ${LIMIT_NAMES.max_bet} is ${max}, and raising it takes 24 hours.`,
  own_max_bet_until: ({ max, until }) => `Your ${LIMIT_NAMES.max_bet} is ${max} until ${momentText(until)}.`,
  loss_limit: (params) =>
    `${lossLimit(params)} This much fits only under a higher limit, which takes 24 hours, or once your live bets are won.`,
  loss_limit_until: (params) => `${lossLimit(params)} There is room for this bet again by ${momentText(params.until)}.`,
  on_a_break: ({ until }) => `You are on a break until ${momentText(until)}.`,
  break_out_of_range: ({ days }) => `A break must end within the next ${days} days.`,
  break_cannot_shorten: ({ until }) => `Your break lasts until ${momentText(until)}, and cannot be shortened.`,

  // The connection
  request_timeout: () => AWAY,
  body_incomplete: () => AWAY,
  response_expired: () => "That was done already. Reload the page to see the result.",
  rate_limit: ({ seconds }) => `That was too many tries in a minute. Try again in ${seconds} s.`,
  too_many_connections: () => "You have too many tables open at once. Close a tab.",
};

/** @type {Record<Problem["code"] | "unreachable", string>} */
const BY_CODE = {
  invalid: NOT_ACCEPTED,
  not_authenticated: SIGNED_OUT,
  forbidden: "That was not allowed. Reload the page and try again.",
  not_found: "There is no such table, or it is private and takes its owner's latest link. A practice game is cleared away after a day without play.",
  method_not_allowed: "That was not allowed. Reload the page and try again.",
  not_seated: "You no longer have a seat at this table.",
  already_seated: "You already have a seat at this table.",
  seat_taken: "That seat is taken.",
  not_your_turn: TOO_LATE,
  illegal_move: "That is not possible now.",
  stale_turn: TOO_LATE,
  betting_closed: TOO_LATE,
  already_bet: "You have already bet on this round.",
  insufficient_funds: "You have too few chips for that.",
  dealer_cannot_cover: "The dealer's stake cannot cover that.",
  table_closed: "This table is not open.",
  limit_reached: "That would pass a limit.",
  too_large: "That was too much to send.",
  idempotency_mismatch: "That clashed with an earlier try. Reload the page and try again.",
  rate_limited: "That was too many tries. Wait a little, and try again.",
  server_error: "Something went wrong on the server. Try again.",
  busy: AWAY,
  unreachable: AWAY,
};

/** @type {WayOn} */
const SEE_LIMITS = ["See your limits", "#/limits"];

/** @type {Partial<Record<KnownReason, WayOn>>} */
const WAYS_ON = {
  bankroll_too_small: ["See your bankroll", "#/bankroll"],
  own_max_bet: SEE_LIMITS,
  own_max_bet_until: SEE_LIMITS,
  loss_limit: SEE_LIMITS,
  loss_limit_until: SEE_LIMITS,
  on_a_break: SEE_LIMITS,
};

/**
 * Looks up a key that may be outside the table's type, since a later server may send new reasons and codes.
 * @template T
 * @param {Partial<Record<string, T>>} table
 * @param {string | null | undefined} key
 */
export const lookUp = (table, key) => (key ? table[key] : undefined);

/**
 * Words an error by its reason, or else by its code. Only one of an unknown code is shown in the server's words.
 * @param {Failure} failure
 */
export function failureText({ reason, params = {}, code, detail }) {
  return lookUp(BY_REASON, reason)?.(params) ?? lookUp(BY_CODE, code) ?? detail ?? "That did not work. Try again.";
}

/** @param {Failure} failure */
export const wayOn = ({ reason }) => lookUp(WAYS_ON, reason);
