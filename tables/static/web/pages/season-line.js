// Names the season that a leaderboard shows, with links to the ones before and after it.

import { h, isolated } from "../ui/dom.js";
import { dateText } from "../ui/times.js";

/** @typedef {{ id: number, name: string, started_at: string, ended_at: string | null }} Season */

/**
 * @param {Season[]} seasons The newest first.
 * @param {Season} shown
 * @param {(season: Season, label: string) => Node} linkTo
 */
export function seasonLine(seasons, shown, linkTo) {
  const place = seasons.indexOf(shown);
  const [after, before] = [seasons[place - 1], seasons[place + 1]];
  const start = dateText(Date.parse(shown.started_at));
  const dates = shown.ended_at ? `from ${start} to ${dateText(Date.parse(shown.ended_at))}` : `since ${start}`;
  return h("p.row", {},
    h("span", {}, isolated(shown.name), `, ${dates}, by UTC.`),
    before && linkTo(before, "The season before"),
    after && linkTo(after, "The season after"));
}
