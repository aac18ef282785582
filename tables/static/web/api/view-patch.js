// Applies a `patch` from a table's stream, which has each new value under its path, such as "/seats/0/bet".

/** @import { TableView, ViewPatch } from "openapi" */

/**
 * Changes `view` in place, and returns it.
 *
 * @param {TableView} view
 * @param {ViewPatch} patch
 */
export function applyPatch(view, patch) {
  for (const [path, value] of Object.entries(patch)) {
    const names = path.split("/").slice(1);
    const last = names.pop() ?? "";
    names.reduce((part, name) => part[name], /** @type {any} */ (view))[last] = value;
  }
  return view;
}
