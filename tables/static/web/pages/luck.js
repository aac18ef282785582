// "How did it go, and was that luck or me?", answered in sentences.

import { get, sleep } from "../api/api.js";
import { h } from "../ui/dom.js";
import { cents, money } from "../ui/money.js";
import { localHour } from "../ui/times.js";
import { counted, outcomeText } from "../ui/words.js";

const SECONDS_BETWEEN_LOOKS = [1, 2, 3, 5, 10, 20, 40]; // they end, since some games are never graded
const [NIGHTFALL, DAYBREAK] = [18, 6];

const effectOf = (amount) => `${cents(amount) < 0 ? "cost" : "gave"} you ${money(Math.abs(cents(amount)))}`;
const hasPlay = (stats) => stats.hands > 0 || cents(stats.net) !== 0;
const gradedHands = (stats) => stats.hands - stats.ungraded_hands;
const isSamePlay = (one, other) => ["hands", "wagered", "net"].every((name) => one.stats[name] === other.stats[name]);

function verdict({ luck, mistakes_cost: cost, expected_net: expected }) {
  const [fortune, errors, edge] = [Math.abs(cents(luck)), cents(cost), Math.abs(cents(expected))];
  if (edge >= Math.max(fortune, errors)) return "That is about what the odds give.";
  if (errors > fortune) return "That was more your play than luck.";
  return `That was ${errors ? "mostly " : ""}${cents(luck) > 0 ? "good" : "bad"} luck.`;
}

function shares(stats) {
  const play = stats.mistakes
    ? `${counted(stats.mistakes, "mistake")} in ${counted(stats.decisions, "decision")} cost you ${stats.mistakes_cost}`
    : "you made no mistake";
  return `Luck ${effectOf(stats.luck)}, the house edge ${effectOf(stats.expected_net)}, and ${play}.`;
}

function leftOut({ luck, ungraded_hands: hands, ungraded_net: net }) {
  const why = "Only hands against the house are graded, a few seconds after each round.";
  if (luck === null) return `There is no telling luck from skill here. ${why}`;
  if (!hands && !cents(net)) return "";
  return `This leaves out ${hands ? counted(hands, "ungraded hand") : "tournaments and rounds as the dealer"}, where you ${outcomeText(net)}. ${why}`;
}

function answer(opening, stats) {
  if (!hasPlay(stats)) return [h("p", {}, `${opening} you played no hands.`)];
  const result = `${opening} you ${outcomeText(stats.net)} ${stats.hands ? `in ${counted(stats.hands, "hand")}` : "in tournaments or as the dealer"}.`;
  const isGraded = stats.luck !== null;
  return [
    h("p", {}, h("strong", {}, result, isGraded && ` ${verdict(stats)}`)),
    h("p.muted", {}, [isGraded && shares(stats), leftOut(stats)].filter(Boolean).join(" ")),
  ];
}

/**
 * Resolves to the totals for `filter`, and an element that tells them in sentences, of which the first starts with `opening`.
 * `onGraded` is called whenever more of those hands have been graded since.
 */
export async function luckOrSkill(opening, filter, signal, onGraded = () => {}) {
  const read = () => get(`/me/stats?${new URLSearchParams(filter)}`, { signal });
  let stats = await read();
  const element = h("div", {}, answer(opening, stats));
  async function awaitGrades() {
    for (const seconds of SECONDS_BETWEEN_LOOKS) {
      if (!stats.ungraded_hands) return;
      await sleep(1000 * seconds);
      const gradedBefore = gradedHands(stats);
      stats = await read();
      element.replaceChildren(...answer(opening, stats));
      if (gradedHands(stats) !== gradedBefore) await onGraded();
    }
  }
  awaitGrades().catch(() => {}); // what is on show is still true
  return { stats, element };
}

/** Resolves to the overall totals, and a box about today, last night and all time. */
export async function luckBox(signal, onGraded) {
  const night = { since: localHour(NIGHTFALL, -1).toISOString(), until: new Date(localHour(DAYBREAK) - 1).toISOString() };
  const [today, lastNight, overall] = await Promise.all([
    luckOrSkill("Today", { since: localHour(0).toISOString() }, signal),
    luckOrSkill("Last night, between 6 pm and 6 am,", night, signal),
    luckOrSkill("Overall", {}, signal, onGraded),
  ]);
  // Play in the small hours belongs to both, and is told once.
  const recent = (isSamePlay(today, lastNight) ? [today] : [today, lastNight]).filter(({ stats }) => hasPlay(stats));
  const isAllThereIs = recent.some((each) => isSamePlay(each, overall));
  const answers = (isAllThereIs ? recent : [...recent, overall]).map(({ element }) => element);
  const element = h("section.box", { "aria-label": "Luck or skill" }, h("h2", {}, "Was it luck, or you?"), h("div.stack", {}, answers));
  return { stats: overall.stats, element };
}
