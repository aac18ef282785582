// The trainer: a choice of drills, and the one that is chosen.

import { ensurePlayer } from "../pages/account.js";
import { h } from "../ui/dom.js";
import { setTitle, showPage } from "../ui/router.js";
import { session } from "../api/session.js";
import { indexDrill } from "./index-drill.js";
import { loadMaterial } from "./material.js";
import { runningCountDrill } from "./running-count-drill.js";
import { strategyDrill } from "./strategy-drill.js";
import { trueCountDrill } from "./true-count-drill.js";

const TITLE = "Trainer";
// By the end of the address. A drill that `dealsHands` does so at practice tables, which only a player can open.
const DRILLS = {
  "": { title: "Strategy", build: strategyDrill, dealsHands: true },
  "running-count": { title: "Running count", build: runningCountDrill },
  "true-count": { title: "True count", build: trueCountDrill },
  indices: { title: "Indices", build: indexDrill, dealsHands: true },
};

const invitation = () => [
  h("p.muted", {}, "The trainer deals you a hand, and tells you whether your move was the best. It is free, and takes only a name."),
  h("button.primary", { onclick: async () => (await ensurePlayer()) && showPage() }, "Start training"),
];

export async function trainerPage(signal, chosen, query) {
  const { title, build, dealsHands } = DRILLS[chosen];
  setTitle(`${title} · ${TITLE}`);
  const links = Object.entries(DRILLS).map(([name, drill]) =>
    h("a", { href: name ? `#/trainer/${name}` : "#/trainer", "aria-current": name === chosen && "page" }, drill.title));
  const parts = dealsHands && !session.username ? invitation() : await build(await loadMaterial(signal), signal, query);
  return h("div.page.narrow.trainer", {}, h("h1", {}, TITLE), h("div.chooser", { role: "group", "aria-label": "Drill" }, links), parts);
}
