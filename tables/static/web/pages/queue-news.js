// Tells a player in the lobby how their wait in a table's queue has ended.

import { h, isolated } from "../ui/dom.js";
import { setTitle, tableLink } from "../ui/router.js";

/** @import { TableSummary } from "openapi" */

export function createQueueNews() {
  const element = h("div.stack.queue-news", { role: "alert" });
  /** The tables that the player has queued at, and what is on show about each. @type {Map<string, {name: string, news?: string}>} */
  const waits = new Map();

  /** @param {TableSummary[]} mine The player's tables. */
  function update(mine) {
    const before = JSON.stringify([...waits]);
    for (const { id, name } of mine.filter((table) => table.queue_position)) waits.set(id, { name });
    for (const [id, wait] of waits) {
      const table = mine.find((each) => each.id === id);
      if (typeof table?.seat === "number") wait.news = "seated";
      else if (!table?.queue_position) wait.news = "gone";
    }
    if (JSON.stringify([...waits]) === before) return; // or a screen reader would hear it again
    element.replaceChildren(...[...waits].filter(([, { news }]) => news).map(([id, { name, news }]) =>
      h("p.box.row", {},
        h("strong", {}, news === "seated" ? `Your seat at ${isolated(name)} is ready.` : `You no longer have a place at ${isolated(name)}.`),
        news === "seated" && h("a.button.primary", { href: tableLink(id) }, "Go to your seat"))));
    setTitle([...waits.values()].some(({ news }) => news === "seated") ? "Your seat is ready" : "Tables");
  }
  return { element, update };
}
