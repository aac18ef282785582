import { network } from "../api/api.js";
import { form, h } from "./dom.js";
import { notifyStopped } from "./notices.js";

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/**
 * A modal form. Resolves to true once `submit` has succeeded, and to false if it is dismissed.
 *
 * What is on its way cannot be called back, so Cancel waits while all goes well. Once the network is in trouble it
 * works again, and stops every call that was given the `options` that `submit` gets.
 */
export function ask({ title, content, confirm, submit }) {
  const dismissal = new AbortController();
  const { signal } = dismissal;
  let isUnanswered = false;

  function allowCancel(isAllowed) {
    cancel.disabled = !isAllowed;
    dialog.setAttribute("closedby", isAllowed ? "closerequest" : "none");
  }

  async function finish(values) {
    allowCancel(false);
    try {
      await submit(values, { signal });
      dialog.returnValue = "done"; // not by `close`, which does nothing if `submit` has already changed the page
      dialog.close();
    } catch (error) {
      isUnanswered = ["unreachable", "busy"].includes(error.code);
      throw error;
    } finally {
      allowCancel(true);
    }
  }

  function onTrouble() {
    isUnanswered ||= cancel.disabled;
    allowCancel(true);
  }

  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const dialog = h("dialog", { "aria-label": title, oncancel: (event) => cancel.disabled && event.preventDefault() },
    h("h2", {}, title),
    form(finish, content, h("div.row", {}, h("button.primary", {}, confirm), cancel)));
  network.addEventListener("trouble", onTrouble, { signal });
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      const isDone = dialog.returnValue === "done";
      dismissal.abort();
      dialog.remove();
      if (isUnanswered && !isDone) notifyStopped();
      resolve(isDone);
    });
  });
}
