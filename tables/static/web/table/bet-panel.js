// Chips, an amount, boxes and side bets, and "same bet".

import { newClientSeed } from "../api/client-seed.js";
import { chipColour, chipLabel, chipsFor } from "../ui/chips.js";
import { h, setText } from "../ui/dom.js";
import { keyedButton, onEnter } from "../ui/keys.js";
import { cents, money, typedAs, typedCents } from "../ui/money.js";
import { createSpreadPicker } from "./spread-picker.js";
import { betBody, isInReach, largestAmount, lastSpread, rememberSpread, totalOf, withinRules } from "./spread.js";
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
  let maxOffered = null; // the bet that Max last filled in
  const amount = h("input.amount", {
    inputmode: "decimal", autocomplete: "off", "aria-label": "Amount to bet", oninput: () => edited(),
    onkeydown: onEnter(() => confirm.click()),
  });
  const picker = createSpreadPicker(showTotal);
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

  function edited() {
    untouched = false;
    complain("");
    showTotal();
  }

  function offer(count) {
    amount.value = typedAs(view, count);
    untouched = true;
    showTotal();
  }

  function offerMost() {
    offer(largestAmount(view, spread()));
    maxOffered = JSON.stringify(spread());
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
    return act("bet", { ...betBody(chosen), ...asked, ...seed, seat: view.you.seat, round: view.round }, () => rememberSpread(before, earlier));
  }

  const again = () => act("again", { round: view.round });

  function chipButton(value, index) {
    const attributes = { type: "button", "aria-label": `Chip of ${money(value)}`, "aria-keyshortcuts": index + 1 };
    return h(`button.chip.${chipColour(value)}`, { ...attributes, "data-repeats": true, onclick: () => addChip(value) }, chipLabel(value));
  }

  function update(next) {
    const isNewBet = next.round !== view?.round || next.you.seat !== view.you.seat;
    view = next;
    const [least, most, last] = [cents(view.rules.min_bet), cents(view.rules.max_bet), lastSpread(view, view.you.seat)];
    const hasNewLimits = limits !== `${least} ${most}`;
    if (hasNewLimits) rack.replaceChildren(...chipsFor(least, most).map(chipButton), max);
    limits = `${least} ${most}`;
    amount.inputMode = view.whole_amounts ? "numeric" : "decimal";
    picker.show(view.rules, isNewBet ? last : picker.chosen());
    if (isNewBet || (hasNewLimits && untouched)) offer(Math.max(least, Math.min(last.amount, cents(view.you.max_bet))));
    showTotal();
    setText(same.firstChild, playerDeals(view) && view.hot_seat ? "Again" : "Same bet");
    same.disabled = !canRepeat(view);
  }
  return { element, update };
}
