// The switches for sound and fast play, in the corner of the felt.

import { h, svg } from "../ui/dom.js";
import { fastPlay, sound } from "../ui/preferences.js";
import { play } from "../ui/sounds.js";

/**
 * @param {string} label
 * @param {string} icon An SVG path in a square of 16.
 * @param {typeof sound} preference
 */
function iconSwitch(label, icon, preference) {
  const button = h("button", { role: "switch", "aria-label": label, title: label, "aria-checked": String(preference.isOn()) },
    svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: icon })), h("span", {}, label));
  button.addEventListener("click", () => {
    preference.toggle();
    button.setAttribute("aria-checked", String(preference.isOn()));
    play("chips");
  });
  return button;
}

export const feltSwitches = () => h("div.felt-switches", {},
  iconSwitch("Sound", "M1 6h3l4-4v12l-4-4H1zM10 5a3.2 3.2 0 0 1 0 6zM11 1.5a6.7 6.7 0 0 1 0 13V13a5.2 5.2 0 0 0 0-10z", sound),
  iconSwitch("Fast play", "M1 3l7 5-7 5zM8 3l7 5-7 5z", fastPlay));
