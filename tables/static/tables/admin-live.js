// Redraws the live page of a table or a tournament every second.
const partsAddress = new URL(location);
partsAddress.searchParams.set("part", "");

async function redraw() {
  if (!document.hidden) {
    // A redirect leads to the sign-in page, which must not be drawn as the table.
    const response = await fetch(partsAddress, { redirect: "error", signal: AbortSignal.timeout(5000) }).catch(() => null);
    const html = response?.ok ? await response.text().catch(() => null) : null;
    document.getElementById("stale").hidden = html !== null;
    for (const part of new DOMParser().parseFromString(html ?? "", "text/html").body.children) {
      const shown = document.getElementById(part.id);
      if (shown.innerHTML !== part.innerHTML) shown.innerHTML = part.innerHTML; // or a click under way would be lost
    }
  }
  setTimeout(redraw, 1000);
}
setTimeout(redraw, 1000);
