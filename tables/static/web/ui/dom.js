// Building elements. A string always becomes a text node, so nobody's name is ever read as HTML.

const ISOLATED = /\u2068([^\u2069]*)\u2069/;
const texts = new WeakMap();

/**
 * Marks a name within a string, with Unicode's isolates, which no name may hold. On show it becomes a `<bdi>`, so that
 * neither its direction nor its size disturbs the sentence.
 */
export const isolated = (name) => `\u2068${name}\u2069`;

const nodesOf = (text) => text.split(ISOLATED).map((part, index) => (index % 2 ? h("bdi.person", {}, part) : part)).filter(Boolean);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  const present = children.flat().filter((child) => child !== false && child != null);
  element.append(...present.flatMap((child) => (typeof child === "string" ? nodesOf(child) : child)));
  return element;
}

/** `h("p.note.small", {role: "status"}, "text", child)` */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), { class: classes.join(" ") || null, ...attributes }, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Leaves equal text alone, so that a screen reader does not hear it again. */
export function setText(element, text) {
  if (texts.get(element) === text) return;
  texts.set(element, text);
  element.replaceChildren(...nodesOf(text));
}

/** Makes these the children, and keeps in place those that are there: moving one would take its focus. */
export function setChildren(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
}

/** Returns a function that shows a list in `parent`. `create` makes an `{element, update}` for each new item. */
export function keyedList(parent, keyOf, create) {
  let parts = new Map();
  return (items) => {
    parts = new Map(items.map((item) => [keyOf(item), parts.get(keyOf(item)) ?? create(item)]));
    for (const item of items) parts.get(keyOf(item)).update(item);
    setChildren(parent, [...parts.values()].map((part) => part.element));
  };
}

export function field(label, attributes) {
  return h("label.field", {}, h("span", {}, label), h("input", attributes));
}

/** Runs `work`, and puts the reason in `alert` if it fails. */
export async function reporting(alert, work) {
  alert.textContent = "";
  try {
    await work();
  } catch (error) {
    const [way, href] = error.way ?? [];
    alert.replaceChildren(error.message, ...(way ? [" ", h("a", { href }, way)] : []));
    if (error.code === "unreachable") addEventListener("online", () => alert.replaceChildren(), { once: true });
  }
}

/** As `reporting`, but does nothing while `element` is still busy with earlier work. */
export async function onceAtATime(element, alert, work) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  await reporting(alert, work);
  element.ariaBusy = null;
}

/** A form that hands its values to `submit`, once at a time, and shows why that failed above its last child, the buttons. */
export function form(submit, ...children) {
  const alert = h("p.error", { role: "alert" });
  async function onsubmit(event) {
    event.preventDefault();
    await onceAtATime(event.target, alert, () => submit(new FormData(event.target)));
    if (alert.textContent) event.target.lastChild.scrollIntoView({ block: "nearest" });
  }
  return h("form.stack", { onsubmit, oninput: () => alert.replaceChildren() }, ...children.slice(0, -1), alert, children.at(-1));
}
