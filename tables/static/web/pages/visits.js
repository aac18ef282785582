// A player's visits to tables. Each opens to how it went, and to its hands.

import { get } from "../api/api.js";
import { h, onceAtATime } from "../ui/dom.js";
import { luckOrSkill } from "./luck.js";
import { pagedTable } from "../ui/paged-table.js";
import { HANDS, changeCell, statement, whenCell } from "./statements.js";
import { tableTitle } from "./table-title.js";
import { timeText } from "../ui/words.js";

const HEADS = ["When", "Details", "Hands", "Net"];

async function storyOf({ table, started_at: since, ended_at: until }, signal) {
  const filter = { table, since, ...(until && { until }) };
  const [luck, hands] = await Promise.all([
    luckOrSkill("On this visit", filter, signal),
    get(`/me/hands?${new URLSearchParams({ ...filter, limit: 25 })}`, { signal }),
  ]);
  return [luck.element, ...(hands.results.length ? pagedTable(HANDS, hands) : [])];
}

function visitRows(visit, signal) {
  const story = h("td", { colspan: HEADS.length });
  const storyRow = h("tr.story", { hidden: true }, story);
  async function toggle() {
    storyRow.hidden = !storyRow.hidden;
    opener.ariaExpanded = String(!storyRow.hidden);
    opener.textContent = storyRow.hidden ? "Open" : "Close";
    if (storyRow.hidden || story.ariaBusy) return;
    const alert = h("p.error", { role: "alert" });
    story.replaceChildren(alert);
    await onceAtATime(story, alert, async () => story.replaceChildren(...(await storyOf(visit, signal))));
  }
  const opener = h("button.small", { "aria-expanded": "false", title: `The visit of ${timeText(visit.started_at)}`, onclick: toggle }, "Open");
  const where = tableTitle(visit) + (visit.ended_at ? "" : ", still going");
  return [
    h("tr", {}, whenCell(visit.started_at, where), h("td", {}, opener), h("td.amount", {}, visit.hands), changeCell(visit.net)),
    storyRow,
  ];
}

export const visitList = (page, signal) =>
  statement("Visits", "visits", { heads: HEADS, row: (visit) => visitRows(visit, signal), more: "Earlier visits" }, page);
