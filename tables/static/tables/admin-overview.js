// Redraws the parts of the admin's first page that have changed.
const PAUSE_MS = 5000;
const overview = document.getElementById("overview");
const drawn = new Map(); // each part's last HTML, since other scripts add to what is on the page
let isPressing = false;

function redrawPart(part) {
  const shown = document.getElementById(part.id);
  // Replacing what is being clicked or selected would lose the click or the selection.
  const selection = getSelection();
  const isSelected = shown && !selection.isCollapsed && selection.containsNode(shown, true);
  if (drawn.get(part.id) === part.innerHTML || isPressing || isSelected) return;
  const links = (parent) => [...parent.querySelectorAll("a")].filter((link) => link.href === focused.href);
  const focused = document.activeElement;
  const place = shown ? links(shown).indexOf(focused) : -1;
  if (place >= 0 && !links(part).length) return; // the focus has nowhere to go, so this part waits until it moves on
  drawn.set(part.id, part.innerHTML);
  if (shown) shown.replaceWith(part);
  else overview.append(part);
  if (place >= 0) (links(part)[place] ?? links(part)[0]).focus({ preventScroll: true });
}

async function redraw() {
  if (!document.hidden) {
    // A redirect leads to the sign-in page, which must not be drawn as the floor.
    const options = { redirect: "error", signal: AbortSignal.timeout(2 * PAUSE_MS) };
    const response = await fetch(overview.dataset.address, options).catch(() => null);
    const html = response?.ok ? await response.text().catch(() => null) : null;
    document.getElementById("stale").hidden = html !== null;
    if (html !== null) {
      const parts = Object.assign(document.createElement("div"), { innerHTML: html });
      for (const shown of overview.querySelectorAll("section")) if (!parts.querySelector(`#${shown.id}`)) shown.remove();
      for (const part of [...parts.children]) redrawPart(part);
    }
  }
  setTimeout(redraw, PAUSE_MS);
}

if (overview) {
  overview.addEventListener("pointerdown", () => (isPressing = true));
  for (const type of ["pointerup", "pointercancel", "contextmenu"]) addEventListener(type, () => (isPressing = false));
  setTimeout(redraw, PAUSE_MS);
}
