// Fetches the file behind any link with `download`. Left to the browser, a failure would show nothing on the page.

import { Problem } from "../api/problems.js";
import { checkSession } from "../api/session.js";
import { h } from "./dom.js";
import { notify } from "./notices.js";

const KEPT_MS = 60_000; // for the browser to save the file

/** @param {string} address */
async function save(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Problem(await response.json().catch(() => ({ code: "server_error" })));
  const name = response.headers.get("Content-Disposition")?.match(/filename="([^"]+)"/)?.[1];
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name ?? new URL(address).pathname.split("/").at(-1) }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

/** @param {MouseEvent} event */
async function onClick(event) {
  const link = event.target instanceof Element && event.target.closest("a[download]");
  if (!(link instanceof HTMLAnchorElement)) return;
  event.preventDefault();
  if (link.ariaBusy) return;
  link.ariaBusy = "true";
  try {
    await save(link.href);
  } catch (error) {
    const problem = error instanceof Problem ? error : new Problem({ code: "unreachable" });
    if (problem.code === "not_authenticated") await checkSession(); // first, or its notice would replace this one
    notify(`The download failed. ${problem.message}`, { lasting: problem.code === "not_authenticated" });
  } finally {
    link.ariaBusy = null;
  }
}

export const handleDownloads = () => addEventListener("click", onClick);
