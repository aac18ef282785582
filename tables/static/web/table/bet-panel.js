// Chips, an amount, boxes and side bets, and "same bet". They can be set while no bet is taken, and stay until the bet is placed.

import { newClientSeed } from "../api/client-seed.js";
import { chipColour, chipLabel, chipsFor } from "../ui/chips.js";
import { h, setText } from "../ui/dom.js";
import { keyedButton, onEnter } from "../ui/keys.js";
import { cents, money, typedAs, typedCents } from "../ui/money.js";
import { createSpreadPicker } from "./spread-picker.js";
import { betBody, betLimit, canBet, isInReach, largestAmount, lastSpread, rememberSpread, totalOf, withinRules } from "./spread.js";
import { playerDeals } from "../ui/words.js";

function canRepeat(view) {
  if (!view.hot_seat) {
    const last = lastSpread(view, view.you.seat);
    return isInReach(view, last) && totalOf(withinRules(view.rules, last)) === totalOf(last);
  }
  const cost = (seat) => Math.max(cents(view.rules.min_bet), totalOf(lastSpread(view, seat.seat)));
  return view.you.last_result !== null && view.seats.every((seat) => cents(seat.bet) > 0 || cost(seat) <= cents(seat.stake));
}

export function createBetPanel({ act, complain }) {
  let view = null;
  let limits = "";
  let untouched = true; // the first chip replaces the amount on offer; later ones add to it
  let isDraft = false; // the player has set something, and has not bet it yet
  let maxOffered = null; // the bet that Max last filled in
  const amount = h("input.amount", {
    inputmode: "decimal", autocomplete: "off", "aria-label": "Amount to bet", oninput: () => edited(),
    onkeydown: onEnter(() => confirm.click()),
  });
  const picker = createSpreadPicker(drafted);
  const spread = () => ({ ...picker.chosen(), amount: typedCents(amount.value) });
  const confirm = keyedButton("Bet", "B", () => bet(spread()), ".primary");
  const rack = h("div.rack");
  const max = h("button.chip.gold", { type: "button", "aria-label": "Max bet", "aria-keyshortcuts": "M", "data-repeats": true, onclick: offerMost }, "Max");
  const same = keyedButton("Same bet", "A", () => (view.hot_seat ? again() : bet(lastSpread(view, view.you.seat))));
  const total = h("p.in-all", { "aria-live": "polite" });
  const element = h("fieldset.panel", { "aria-label": "Your bet" }, h("div.extras", {}, picker.element, total), rack,
    h("div.row", {}, amount, keyedButton("Clear", "C", clear), confirm, same));

  function showTotal() {
    const chosen = spread();
    const isMore = chosen.amount && totalOf(chosen) > chosen.amount;
    setText(total, isMore ? `${money(totalOf(chosen))} in all` : "");
  }

  function drafted() {
    isDraft = true;
    showTotal();
  }

  function edited() {
    untouched = false;
    complain("");
    drafted();
  }

  function offer(count) {
    amount.value = typedAs(view, count);
    untouched = true;
    showTotal();
  }

  function offerMost() {
    offer(largestAmount(view, spread()));
    maxOffered = canBet(view) ? JSON.stringify(spread()) : null;
    drafted();
    complain("");
  }

  function clear() {
    picker.change({ side: {} });
    offer(0);
  }

  function addChip(value) {
    amount.value = typedAs(view, Math.min(largestAmount(view, spread()), value + (untouched ? 0 : typedCents(amount.value) ?? 0)));
    edited();
  }

  function bet(chosen) {
    const { rules, you } = view;
    if (!chosen.amount) return complain(`Bet an amount from ${rules.min_bet} to ${cents(you.max_bet) ? you.max_bet : rules.max_bet}.`);
    const [before, earlier] = [view, lastSpread(view, you.seat)];
    rememberSpread(view, chosen);
    // `you.max_bet` is for one box. Only the server knows how much the player's own limits leave for a whole spread.
    const asked = untouched && JSON.stringify(chosen) === maxOffered ? { amount: "max" } : {};
    maxOffered = null;
    const seed = rules.drop_in ? { client_seed: newClientSeed() } : {};
    isDraft = false;
    return act("bet", { ...betBody(chosen), ...asked, ...seed, seat: view.you.seat, round: view.round }, () => {
      rememberSpread(before, earlier);
      isDraft = true;
    });
  }

  function again() {
    isDraft = false;
    return act("again", { round: view.round });
  }

  function chipButton(value, index) {
    const attributes = { type: "button", "aria-label": `Chip of ${money(value)}`, "aria-keyshortcuts": index + 1 };
    return h(`button.chip.${chipColour(value)}`, { ...attributes, "data-repeats": true, onclick: () => addChip(value) }, chipLabel(value));
  }

  function update(next, busy) {
    if (next.hot_seat && next.you.seat !== view?.you.seat) isDraft = false; // it was another friend's
    const hasMovedOn = next.round !== view?.round || next.you.seat !== view.you.seat || canBet(next) !== canBet(view);
    const isNewBet = hasMovedOn && !isDraft;
    if (hasMovedOn) maxOffered = null;
    view = next;
    const [least, most, last] = [cents(view.rules.min_bet), cents(view.rules.max_bet), lastSpread(view, view.you.seat)];
    const hasNewLimits = limits !== `${least} ${most}`;
    if (hasNewLimits) rack.replaceChildren(...chipsFor(least, most).map(chipButton), max);
    limits = `${least} ${most}`;
    amount.inputMode = view.whole_amounts ? "numeric" : "decimal";
    picker.show(view.rules, isNewBet ? last : picker.chosen());
    if (isNewBet || (hasNewLimits && untouched && !isDraft)) offer(Math.max(least, Math.min(last.amount, betLimit(view))));
    showTotal();
    setText(same.firstChild, playerDeals(view) && view.hot_seat ? "Again" : "Same bet");
    element.ariaLabel = canBet(view) ? "Your bet" : "Your next bet";
    confirm.disabled = busy || !canBet(view);
    same.disabled = confirm.disabled || !canRepeat(view);
  }
  return { element, update };
}
