// The score in one drill and the questions that are to come again. The browser keeps them, and its tabs share them.

import { HANDS_BETWEEN_REPEATS } from "./trainer-choice.js";

const NO_PROGRESS = { asked: 0, right: 0, streak: 0, best: 0, recent: [], missed: [], streaks: {} };
const storageKey = (drill) => `trainer progress ${drill}`;

export const readProgress = (drill) => JSON.parse(localStorage.getItem(storageKey(drill))) ?? NO_PROGRESS;
export const forgetProgress = (drill) => localStorage.removeItem(storageKey(drill));

/** `question` is `{key, cell}`, for one that can come again. `streaks` has, by key, how often in a row each was right. */
export function recordAnswer(drill, isRight, question) {
  const before = readProgress(drill);
  const streak = isRight ? before.streak + 1 : 0;
  const after = { ...before, asked: before.asked + 1, right: before.right + Number(isRight), streak, best: Math.max(before.best, streak) };
  if (question) {
    const { key } = question;
    const others = before.missed.filter((each) => each.key !== key);
    after.recent = [...before.recent, key].slice(-HANDS_BETWEEN_REPEATS);
    after.missed = isRight ? others : [...others, question];
    after.streaks = { ...before.streaks, [key]: isRight ? (before.streaks[key] ?? 0) + 1 : 0 };
  }
  localStorage.setItem(storageKey(drill), JSON.stringify(after));
}
