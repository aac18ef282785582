import { form, h } from "./dom.js";

/** A modal form. Resolves to true once `submit` has succeeded, and to false if it is dismissed. */
export function ask({ title, content, confirm, submit }) {
  async function finish(values) {
    await submit(values);
    dialog.close("done");
  }
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const dialog = h("dialog", { "aria-label": title },
    h("h2", {}, title),
    form(finish, content, h("div.row", {}, h("button.primary", {}, confirm), cancel)));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "done");
    });
  });
}
