// Redraws the live page of a table every second.
async function redraw() {
  if (!document.hidden) {
    // A redirect leads to the sign-in page, which must not be drawn as the table.
    const response = await fetch("?part", { redirect: "error" }).catch(() => null);
    const html = response?.ok ? await response.text().catch(() => null) : null;
    document.getElementById("stale").hidden = html !== null;
    if (html !== null) document.getElementById("live").innerHTML = html;
  }
  setTimeout(redraw, 1000);
}
setTimeout(redraw, 1000);
