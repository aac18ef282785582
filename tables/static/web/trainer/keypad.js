// A field for a count. It has keys of its own, since a phone's number pad may lack a minus and would cover the cards.

import { h } from "../ui/dom.js";
import { parseCount } from "./counting.js";

const MAX_LENGTH = 8;

/**
 * @param {string} label
 * @param {boolean} withHalves
 * @param {(count: number) => void} onAnswer
 */
export function createKeypad(label, withHalves, onAnswer) {
  const input = h("input", { "aria-label": label, placeholder: label, inputmode: "none", autocomplete: "off", maxlength: MAX_LENGTH });
  const alert = h("p.error", { role: "alert" });

  /**
   * @param {string} face
   * @param {(text: string) => string} edit
   * @param {object} [attributes]
   */
  function key(face, edit, attributes) {
    function onclick() {
      input.value = edit(input.value).slice(0, MAX_LENGTH);
      input.dispatchEvent(new Event("input", { bubbles: true }));
      input.focus({ preventScroll: true });
    }
    const onmousedown = (/** @type {Event} */ event) => event.preventDefault(); // the field keeps the focus
    return h("button", { type: "button", tabindex: -1, "data-repeats": true, onclick, onmousedown, ...attributes }, face);
  }

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    const count = parseCount(input.value);
    if (count === null) alert.textContent = `Give a number, such as 0, −3 or ${withHalves ? "1.5" : "2"}.`;
    else onAnswer(count);
  }

  const keys = h("fieldset.keypad", { disabled: true },
    input,
    key("⌫", (text) => text.slice(0, -1), { "aria-label": "Delete" }),
    [..."1234567890"].map((digit) => key(digit, (text) => text + digit)),
    key("±", (text) => (/^[-−]/.test(text) ? text.slice(1) : `−${text.replace("+", "")}`), { "aria-label": "Change the sign" }),
    key("½", (text) => `${text.replace("½", "")}½`, { disabled: !withHalves }),
    h("button.primary", {}, "Check"),
    alert);

  return {
    element: h("form", { onsubmit, oninput: () => alert.replaceChildren() }, keys),
    open() {
      input.value = "";
      keys.disabled = false;
      input.focus({ preventScroll: true });
    },
    close() {
      alert.replaceChildren();
      keys.disabled = true;
    },
  };
}
