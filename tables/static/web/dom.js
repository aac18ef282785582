// Building elements. A string always becomes a text node, so nobody's name is ever read as HTML.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child !== false && child != null));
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
  if (element.textContent !== text) element.textContent = text;
}

/** Makes these the children, and keeps in place those that are there: moving one would take its focus. */
export function setChildren(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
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

/** A form that hands its values to `submit`, once at a time, and shows why that failed above its last child, the buttons. */
export function form(submit, ...children) {
  const alert = h("p.error", { role: "alert" });
  async function onsubmit(event) {
    event.preventDefault();
    if (event.target.ariaBusy) return;
    event.target.ariaBusy = "true";
    await reporting(alert, () => submit(new FormData(event.target)));
    event.target.ariaBusy = null;
    if (alert.textContent) event.target.lastChild.scrollIntoView({ block: "nearest" });
  }
  return h("form.stack", { onsubmit, oninput: () => alert.replaceChildren() }, ...children.slice(0, -1), alert, children.at(-1));
}
