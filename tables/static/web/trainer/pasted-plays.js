// A player's own index plays: pasted here, read by the server, and kept by the browser.

import { form, h } from "../ui/dom.js";
import { parsePlays } from "./material.js";
import { readSetting, saveSetting } from "./settings.js";

/** @import { Material, Play } from "./material.js" */

const EXAMPLE = "insurance,A,take,>=3\n16,T,stand,>=0\n12,4,hit,<0";

/** @returns {{ text: string, plays: Play[] }} */
export const readPasted = () => JSON.parse(readSetting("pasted") ?? "null") ?? { text: "", plays: [] };

/**
 * Returns the form. It sends a `change` event once new plays are kept.
 * @param {Material} material
 * @param {AbortSignal} signal
 */
export function pasteForm({ max_pasted_characters: maxLength }, signal) {
  const onchange = (/** @type {Event} */ event) => event.stopPropagation(); // the text alone changes no drill
  const lines = h("textarea", { rows: 6, placeholder: EXAMPLE, spellcheck: "false", autocapitalize: "off", required: true, onchange }, readPasted().text);

  async function keep() {
    const text = lines.value;
    // Not `maxlength`, which would cut a long paste short without a word.
    if (text.length > maxLength) throw new Error(`Paste at most ${maxLength.toLocaleString("en")} characters.`);
    saveSetting("pasted", JSON.stringify({ text, plays: await parsePlays(text, signal) }));
    element.dispatchEvent(new Event("change", { bubbles: true }));
    scrollTo({ top: 0 });
  }

  const element = form(keep,
    h("label.field", {}, h("span", {}, "Your plays, as ", h("code", {}, "blackjack indices"), " prints them"), lines),
    h("div.row", {}, h("button", {}, "Drill these plays")));
  element.classList.add("wide");
  return element;
}
