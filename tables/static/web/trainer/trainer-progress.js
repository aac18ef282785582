// A player's score in the trainer and the hands that are to come again. They last as long as the tab.

import { session } from "../api/session.js";
import { cellKey } from "./strategy.js";
import { HANDS_BETWEEN_REPEATS } from "./trainer-choice.js";

const storageKey = () => `trainer ${session.username}`;

export const readProgress = () => JSON.parse(sessionStorage.getItem(storageKey())) ?? { asked: 0, right: 0, recent: [], missed: [] };

export function recordAnswer(cell, isRight) {
  const { asked, right, recent, missed } = readProgress();
  const others = missed.filter((each) => cellKey(each.cell) !== cellKey(cell));
  sessionStorage.setItem(storageKey(), JSON.stringify({
    asked: asked + 1,
    right: right + Number(isRight),
    recent: [...recent, cellKey(cell)].slice(-HANDS_BETWEEN_REPEATS),
    missed: isRight ? others : [...others, { cell }],
  }));
}
