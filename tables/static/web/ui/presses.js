// A double click, a double tap or a key that bounces is one press, whatever has come under it meanwhile.

const DOUBLE_MS = 350; // a double click takes up to 300; who means two presses is slower, or presses something else
/** A slow double tap takes this long. Nobody reads and chooses a button that has only just appeared in less. */
export const SLOW_DOUBLE_MS = 700;
const SAME_PLACE_PIXELS = 40;

let key = null; // the latest one to go down
let isTouch = false; // of the latest pointer to go down; Safari's clicks do not tell
let last = null;
let timer;

function forget() {
  last = null;
  document.body.ariaDisabled = null;
}

function repeatsLast(press) {
  if (!last || press.at - last.at > (press.control === last.control ? DOUBLE_MS : last.lastsMs)) return false;
  if (press.key || last.key) return press.key === last.key;
  return Math.hypot(press.x - last.x, press.y - last.y) <= SAME_PLACE_PIXELS;
}

// Keys press buttons too, so every choice passes here as a click.
function onClick(event) {
  const control = event.target.closest("button, a");
  if (!control) return;
  const lastsMs = event.detail && isTouch ? SLOW_DOUBLE_MS : DOUBLE_MS;
  const press = { at: performance.now(), control, lastsMs, ...(event.detail ? { x: event.screenX, y: event.screenY } : { key }) };
  if (repeatsLast(press)) {
    event.preventDefault();
    event.stopPropagation();
  } else if (!control.matches("[data-repeats]")) {
    last = press;
    document.body.ariaDisabled = "true"; // so that software which presses for a person knows to wait
    clearTimeout(timer);
    timer = setTimeout(forget, lastsMs);
  }
}

function onKey(event) {
  key = event.key.toUpperCase();
  if (event.repeat && event.key === "Enter") event.preventDefault();
}

export function ignoreDoublePresses() {
  addEventListener("click", onClick, { capture: true });
  addEventListener("pointerdown", (event) => (isTouch = event.pointerType === "touch"), { capture: true });
  addEventListener("keydown", onKey, { capture: true });
  addEventListener("input", forget, { capture: true }); // whoever types in between means the next press
}
