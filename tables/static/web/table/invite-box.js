// A private table's or tournament's link, ready to copy.

import { h } from "../ui/dom.js";
import { inviteLink } from "../ui/router.js";

const CONFIRMED_MS = 2500;

async function copyFrom(input) {
  try {
    await navigator.clipboard.writeText(input.value);
    return true;
  } catch {
    // A page served over plain HTTP has no clipboard, but may copy what is selected.
    input.focus();
    input.select();
    return document.execCommand("copy");
  }
}

/** `linkTo` gives the hash for what `update` is called with. */
export function createInviteBox(linkTo = inviteLink) {
  let timer;
  const link = h("input", { readonly: true, onfocus: () => link.select() });
  const button = h("button.small.primary", { type: "button", "aria-live": "polite", onclick: copy }, "Copy");

  function offerCopy() {
    button.textContent = "Copy";
  }

  async function copy() {
    button.textContent = (await copyFrom(link)) ? "Copied" : "Copy it by hand";
    clearTimeout(timer);
    timer = setTimeout(offerCopy, CONFIRMED_MS);
  }

  function update(view) {
    const { href } = new URL(`/${linkTo(view)}`, location.href);
    if (link.value === href) return;
    link.value = href;
    offerCopy();
  }
  return { element: h("div.invite", {}, h("label", {}, h("span", {}, "Link for friends"), link), button), update };
}
