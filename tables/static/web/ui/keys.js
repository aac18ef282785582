// Buttons that a key presses too.

import { h } from "./dom.js";

export function keyedButton(label, key, onclick, kind = "") {
  const button = h(`button${kind}`, { type: "button", onclick, "aria-keyshortcuts": key });
  button.append(h("span", {}, label), h("kbd", { "aria-hidden": "true" }, key));
  return button;
}

/** For an input's keydown. It presses the button, so that it counts as a press of it. */
export function onEnter(press) {
  return (event) => event.key === "Enter" && !event.repeat && press();
}

export function listenForKeys(root, signal) {
  function press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || document.querySelector("dialog")) return;
    if (event.target.matches(":read-write")) {
      // What is typed in a field is text. Escape leaves the field, so that the keys work again.
      if (event.key === "Escape") event.target.closest("[tabindex]")?.focus({ preventScroll: true });
      return;
    }
    if (event.target.matches("select") && /^\d$/.test(event.key)) return; // it picks an option, such as "2 boxes"
    const button = [...root.querySelectorAll("button[aria-keyshortcuts]:enabled")]
      .find((each) => each.getAttribute("aria-keyshortcuts") === event.key.toUpperCase() && !each.closest("[hidden]"));
    if (!button) return;
    event.preventDefault();
    button.click();
  }
  document.addEventListener("keydown", press, { signal });
}
