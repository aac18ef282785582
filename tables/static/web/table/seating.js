// Taking a seat, and what can be done with it between moves.

import { ensurePlayer } from "../pages/account.js";
import { get, post, tablePath } from "../api/api.js";
import { newClientSeed } from "../api/client-seed.js";
import { ask } from "../ui/dialog.js";
import { field, h } from "../ui/dom.js";
import { cents, money, typedCents } from "../ui/money.js";
import { notify } from "../ui/notices.js";
import { readRefill } from "../pages/refill.js";
import { whileHere } from "../ui/router.js";
import { sitsOut } from "../tournaments/table-words.js";
import { myTables, originalOf } from "../api/table-lists.js";

export const isPresent = ({ you }) => Boolean(you && (you.seat !== null || you.queue_position));
export const ownSeat = ({ you, seats }) => seats.find((seat) => seat.seat === you?.seat);
export const isLeaving = (view) => Boolean((view.you?.seat === 0 ? view.dealer : ownSeat(view))?.leaving);
/** The cents that a seat can still bet. At a player's own table and at a drop-in table, they are in the bankroll. */
export const fundsOf = ({ you }, seat) => cents(seat?.stake ?? 0) + cents(you?.bankroll ?? 0);
export const isBroke = (view, seat) => !view.own_currency && fundsOf(view, seat) + cents(seat?.bet ?? 0) < cents(view.rules.min_bet);
export const betsFromBankroll = (view) => view.solo || view.rules.drop_in;
/** Whether the player is dealt no more hands at a tournament's table, though they have a seat. */
export const isSidelined = ({ tournament, you }) => Boolean(tournament && you?.seat) && sitsOut(tournament, you.seat);
/** Whether the player can expect to bet on this page when bets are next taken. At a hot-seat table nobody waits. */
export const betsNextRound = (view) =>
  Boolean(view.you && (ownSeat(view) || view.rules.drop_in)) && view.status === "open" && !(view.hot_seat || view.own_currency || isLeaving(view) || isSidelined(view));
export const isFull = (view) => view.seats.length >= view.rules.seats;
export const isPublic = (view) => !(view.practice || view.private || view.solo);
/** The hour that a turn lasts at a player's own table is nothing to watch. */
export const showsClock = (view) => Boolean(view.deadline) && !view.solo;

/** At a hot-seat table: somebody could bet, but is not asked to. */
export function dealerIsShort(view) {
  const isStuck = view.phase === "betting" && view.status === "open" && !view.maintenance && !view.deadline && view.you?.actions.length === 0;
  return view.hot_seat && isStuck && view.you.seat !== null && view.seats.some((seat) => !isBroke(view, seat));
}

/** The free seat that faces the dealer best, or null at a full table. */
function bestSeat({ rules, seats }) {
  const fromMiddle = (number) => Math.abs(number - (rules.seats + 1) / 2);
  const free = Array.from({ length: rules.seats }, (_, index) => index + 1)
    .filter((number) => !seats.some((seat) => seat.seat === number));
  return free.sort((one, other) => fromMiddle(one) - fromMiddle(other))[0] ?? null;
}

/** Resolves to the table's id, a copy's after `overflow`; or to nothing, if a visitor gave no name or went elsewhere. */
export const takeSeat = (id, wishes = {}) => whileHere((options) => askAndJoin(id, wishes, options));

async function askAndJoin(id, wishes, options) {
  if (!(await ensurePlayer(options))) return null;
  const view = await get(tablePath(id), options);
  if (isPresent(view) || view.rules.drop_in) return id; // there it is the bet that takes a seat
  const join = (seat, more, how = options) => post(`${tablePath(id)}/join`, { ...wishes, ...more, seat, client_seed: newClientSeed() }, how);
  if (wishes.dealer) return (await askDealerStake(view, (stake, how) => join(null, stake, how))) ? id : null;
  try {
    const joined = await join(bestSeat(view));
    if (joined.id !== id) notify(`${view.name} is full, so you sit at ${joined.name}, which has the same game.`);
    return joined.id;
  } catch (error) {
    if (error.code === "seat_taken") return (await join(null)).id;
    if (error.code !== "already_seated") throw error; // by another tab
    return wishes.overflow ? seatedAtKinOf(view) : id;
  }
}

/** Which of an original and its copies the player sits at. */
async function seatedAtKinOf(view) {
  const mine = await myTables();
  return mine.find((table) => isPublic(table) && originalOf(table) === originalOf(view))?.id ?? originalOf(view);
}

/** Resolves to whether the player has joined. `join` gets the stake, as a part of its body, and the options for its calls. */
function askDealerStake(view, join) {
  return ask({
    title: "Your stake as the dealer",
    content: [
      field("Stake", { name: "stake", inputmode: "decimal", autocomplete: "off" }),
      h("p.muted", {}, "The winners are paid from it, so it limits their bets. Leave it empty for the usual stake."),
      sourceNote(view),
    ],
    confirm: "Deal",
    submit(values, options) {
      const typed = values.get("stake").trim();
      return join(typed ? { buy_in: amountFrom(typed) } : {}, options);
    },
  });
}

/** From a player's seat to the dealer's; or back to a player's, for one who cannot deal. Resolves to the view. */
export async function moveToDealer(view) {
  const path = tablePath(view.id);
  await askDealerStake(view, async (stake, options) => {
    await post(`${path}/leave`, {}, options);
    try {
      await post(`${path}/join`, { ...stake, dealer: true, client_seed: newClientSeed() }, options);
    } catch (error) {
      await takeSeat(view.id);
      throw error;
    }
  });
  return get(path);
}

function mayForfeit({ tournament }) {
  const away = tournament.format === "race" ? "To play on later, just go to the lobby." : "Going to the lobby keeps your seat, though the clock then plays for you.";
  return ask({
    title: "Forfeit the tournament?",
    content: h("p", { tabindex: -1, autofocus: true }, `If you leave, your chips count as 0, you cannot come back, and no fee is returned. ${away}`),
    confirm: "Leave and forfeit",
    submit() {},
  });
}

/** Resolves to whether to leave. It asks first if that gives up a tournament, or a hand that the player could still play. */
export async function mayLeave(view) {
  if (view.tournament) return mayForfeit(view);
  const isDealer = view.you.seat === 0;
  const hasLiveHand = isDealer || ownSeat(view)?.hands.some(({ status }) => ["waiting", "playing"].includes(status));
  if (view.phase === "betting" || !hasLiveHand) return true;
  const fate = isDealer ? "Your hand is played out for you" : "Your hand stands as it is";
  return ask({
    title: "Leave in the middle of a hand?",
    // The focus starts on the text, so that a second Enter does not answer the question.
    content: h("p", { tabindex: -1, autofocus: true }, `${fate}, and still wins or loses. The clock runs while you decide.`),
    confirm: "Leave the table",
    submit() {},
  });
}

/** Offers whoever is out of chips first. */
function seatChoice(view) {
  const everyone = [...view.seats, ...(view.dealer.player ? [{ ...view.dealer, seat: 0 }] : [])];
  const chosen = dealerIsShort(view) ? 0 : view.seats.find((seat) => isBroke(view, seat))?.seat ?? view.you.seat;
  return h("label.field", {}, h("span", {}, "For"), h("select", { name: "seat" }, everyone.map(({ seat, player, stake }) =>
    h("option", { value: seat, selected: seat === chosen }, `${player}, who has ${stake}`))));
}

async function sourceOfChips(view) {
  if (view.practice) return ["Practice chips are free."];
  const [{ bankroll }, offer] = await Promise.all([get("/me"), readRefill()]);
  return [`Your bankroll is ${bankroll}. `, offer.amount ? h("a", { href: "#/bankroll" }, "Get the daily refill") : ""];
}

function sourceNote(view) {
  const note = h("p.muted");
  sourceOfChips(view).then((parts) => note.append(...parts), () => {}); // the server refuses too much anyway
  return note;
}

/** What the player typed, as the API takes it. */
function amountFrom(text) {
  const count = typedCents(text);
  if (!count) throw new Error("Give an amount such as 50 or 12.50.");
  return money(count);
}

export async function addChips(view) {
  await ask({
    title: "Add chips",
    content: [field("Amount", { name: "amount", required: true, inputmode: "decimal" }), view.hot_seat && seatChoice(view), sourceNote(view)],
    confirm: "Add",
    async submit(values, options) {
      const amount = amountFrom(values.get("amount"));
      await post(`${tablePath(view.id)}/top-up`, { amount, seat: values.get("seat") }, { ...options, creates: true });
    },
  });
}
