// The indices: a hand and a count near its index, and the player makes the move.

import { gameOf } from "../api/variants.js";
import { hasSurrender } from "../table/moves.js";
import { h } from "../ui/dom.js";
import { capital, counted } from "../ui/words.js";
import { anyOf } from "./chance.js";
import { isAgainstNatural } from "./chart-deals.js";
import { moveAt, signed } from "./counting.js";
import { createDrill, withSettings } from "./drill.js";
import { gameSetting, usualGame } from "./game-setting.js";
import { dealCell, questionText, showHand, situationText } from "./hand-question.js";
import { dealingOf, plainBlackjack } from "./material.js";
import { pasteForm, readPasted } from "./pasted-plays.js";
import { clockSetting, countSetting, setting } from "./settings.js";
import { cellKey, doing, gameText } from "./strategy.js";
import { drawByWeight } from "./trainer-choice.js";
import { readProgress } from "./trainer-progress.js";

/** @import { Dealt } from "./hand-question.js" */
/** @import { Dealing, Game, Material, Play } from "./material.js" */
/** @typedef {{ name: string, plays: Play[], game: Game, dealing: Dealing, countName: string, seconds: number }} Choices */

// As many below an index as from it up, and most of them right beside it.
const OFFSETS = [-3, -2, -1, -1, 0, 0, 1, 2];
const UNPLAYED_TOTALS = ["2", "3", "21"];

/**
 * Tells whether a play can come up in a game, as far as that is known without dealing it.
 * @param {Play} play
 * @param {Choices} choices
 */
function canComeUp(play, { game, dealing }) {
  if (play.kind === "insurance") return !gameOf(game).fixed_rules.includes("insurance");
  if (play.kind !== "pairs" && UNPLAYED_TOTALS.includes(play.row)) return false;
  if (play.hole_card && (!dealing.shows_hole_card || isAgainstNatural(play))) return false;
  return play.move !== "surrender" || hasSurrender(game.rules);
}

/**
 * Plays that name surrender are for a game that has it, and there `15,T,hit,<0` means to surrender from 0 up.
 * @param {Game} game
 * @param {Play[]} plays
 * @returns {Game}
 */
function withSurrenderIfNamed(game, plays) {
  const canHave = game.rules.hole_card && !gameOf(game).fixed_rules.includes("surrender");
  return canHave && plays.some(({ move }) => move === "surrender") ? { ...game, rules: { ...game.rules, surrender: "late" } } : game;
}

/**
 * A missed play comes again after a few others. Otherwise, the better one is known, the more rarely it comes.
 * @param {Play[]} plays
 * @param {{ recent: string[], missed: { key: string }[], streaks: Record<string, number> }} progress
 * @returns {Play}
 */
function choosePlay(plays, { recent, missed, streaks }) {
  const fresh = plays.filter(({ sentence }) => !recent.includes(sentence));
  const [due] = missed.flatMap(({ key }) => fresh.filter(({ sentence }) => sentence === key));
  return due ?? drawByWeight((fresh.length ? fresh : plays).map((play) => ({ cell: play, weight: 1 / (1 + (streaks[play.sentence] ?? 0)) })));
}

/**
 * Returns the values of the moves to choose from. As in the simulator, a play for a total does not undo a split, and one
 * that says to stand does not undo a surrender, so each is asked of a hand that cannot make that move.
 * @param {Play} play
 * @param {Dealt} dealt
 */
function offeredMoves(play, { advice }) {
  if (play.kind === "insurance") return { insurance: 0, no_insurance: 0 };
  const withheld = [play.kind !== "pairs" && "split", play.move === "stand" && "surrender"];
  return Object.fromEntries(Object.entries(advice.ev).filter(([move]) => !withheld.includes(move)));
}

/**
 * @param {Choices} choices
 * @param {AbortSignal} signal
 */
function createIndices(choices, signal) {
  const { name, game, dealing, countName, seconds } = choices;
  // The button that takes insurance makes the move `insurance`.
  const all = choices.plays.map((play) => (play.kind === "insurance" ? { ...play, move: "insurance" } : play));
  let plays = all.filter((play) => canComeUp(play, choices));
  if (!plays.length) return [h("p", { role: "status" }, `None of these plays can come up in ${gameText(game)}. Choose their game below.`)];
  const list = h("ol.mistakes");
  const drill = createDrill({ name, nextLabel: "Next hand", pose, onProgress: listPlays }, signal);

  function listPlays() {
    const { streaks } = readProgress(name);
    /** @param {Play} play */
    function standing(play) {
      if (!plays.includes(play)) return "not in this game";
      const streak = streaks[play.sentence];
      return streak === undefined ? "not asked yet" : streak ? `right ${counted(streak, "time")} in a row` : "missed";
    }
    list.replaceChildren(...all.map((play) => h("li", {}, capital(play.sentence), h("span.muted", {}, ` (${standing(play)})`))));
  }

  async function pose() {
    if (!plays.length) throw new Error("This game allows none of these plays. Choose their game below.");
    const play = choosePlay(plays, readProgress(name));
    const dealt = await dealCell(play, { game, deck: dealing.deck }, signal);
    const values = offeredMoves(play, dealt);
    if (!(play.move in values)) {
      plays = plays.filter((each) => each !== play);
      listPlays();
      throw new Error(`This game does not allow “${play.sentence}”, so that play is left out.`);
    }
    const forHand = plays.filter((each) => cellKey(each) === cellKey(play) && each.move in values);
    const count = play.threshold + anyOf(OFFSETS);
    const right = moveAt(forHand, count, values);

    /** @param {string | null} played */
    function answer(played) {
      close(right);
      const indices = forHand.map(({ sentence }) => `${capital(sentence).replace(/-(?=\d+( or more)?$)/, "−")}.`).join(" ");
      drill.judge(played, right, `At ${signed(count)}, ${doing(right)} is the play. ${indices}`, { key: play.sentence });
    }
    const close = showHand(drill, dealt, Object.keys(values), answer);
    const closed = "surrender" in dealt.advice.ev && !("surrender" in values) ? " You may not surrender." : "";
    drill.say(h("strong", {}, `${situationText(dealt)}, ${countName} `, h("span.count", {}, signed(count)), `: ${questionText(dealt)}`), closed);
    drill.startClock(seconds, () => answer(null));
  }

  const leftOut = all.length - plays.length;
  drill.felt.append(h("p", {}, `An index is the count at which the best move changes. You get a hand and the ${countName}, and make your move.`));
  drill.say(`${counted(plays.length, "play")} to learn.`, leftOut ? ` ${leftOut} more cannot come up in this game.` : "");
  return [
    drill.element,
    h("details", {}, h("summary", {}, "The plays, and how well you know them"), list),
    h("p.muted.note", {}, `Where no play holds, the right move is the best other one in ${gameText(game)}.`),
  ];
}

/**
 * @param {Material} material
 * @param {AbortSignal} signal
 */
export async function indexDrill(material, signal) {
  const source = setting("Plays", "plays", [["illustrious 18", "Illustrious 18"], ["own", "My own"]]);
  const [clock, count, game] = [clockSetting("time for an index"), countSetting(material), await gameSetting(signal)];
  const forOwn = [count.element, game.element, pasteForm(material, signal)];

  /** @param {AbortSignal} drillSignal */
  function build(drillSignal) {
    const isOwn = source.value() === "own";
    for (const element of forOwn) element.hidden = !isOwn;
    const plays = isOwn ? readPasted().plays : material.illustrious_18;
    if (!plays.length) return [h("p", { role: "status" }, "Paste your plays below, and choose the count and the game that they are for.")];
    const chosen = isOwn ? withSurrenderIfNamed(game.value(), plays) : usualGame(plainBlackjack());
    const parts = createIndices({
      name: `indices ${source.value()}`,
      plays,
      game: chosen,
      dealing: dealingOf(material, chosen.variant),
      countName: !isOwn || count.value().balanced_in.includes(chosen.variant) ? "true count" : "running count",
      seconds: Number(clock.value()),
    }, drillSignal);
    const credit = "The Illustrious 18 are Don Schlesinger's, for Hi-Lo with six decks and a dealer who stands on soft 17.";
    return isOwn ? parts : [...parts, h("p.muted.note", {}, credit)];
  }
  return withSettings([source.element, clock.element, ...forOwn], build, signal);
}
