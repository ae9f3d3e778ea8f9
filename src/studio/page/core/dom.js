// Views as plain data, and bringing the document into line with them. Text only ever becomes a text node.

const SVG_TAGS = new Set(["svg", "g", "line", "polyline", "polygon", "rect", "circle", "text", "title"]);
/** What a user changes by typing or clicking. */
const FIELD_STATE = ["value", "checked"];

/** @type {WeakMap<Node, View | string>} */
const drawn = new WeakMap();
let isResetDue = false;
let isSettled = true;

/**
 * The fields that are the user's for now. Such a field keeps its text, and also the handler that it had when the typing
 * began, so a value goes to the thing that the user saw even if the page has been drawn again since.
 * @type {WeakMap<EventTarget, "typing" | "committed">}
 */
const held = new WeakMap();

/** @param {Event} event */
function noteTyping({ target }) {
  if (target instanceof HTMLInputElement && ["text", "number"].includes(target.type)) held.set(target, "typing");
}

/** @param {Event} event */
function noteCommit({ target }) {
  if (target && held.has(target)) held.set(target, "committed");
}

document.addEventListener("input", noteTyping, true);
document.addEventListener("change", noteCommit, true);
document.addEventListener("focusout", noteCommit, true);

/** Whether the user has typed something that no handler has had yet. */
export function isTyping() {
  return document.activeElement !== null && held.get(document.activeElement) === "typing";
}

/** Says that the views now being made may lack a change that the user has committed. */
export function holdFields() {
  isSettled = false;
}

/** @param {Node} node */
function isHeld(node) {
  return held.get(node) === "typing" || (held.has(node) && !isSettled);
}

/**
 * A child that is left out keeps its place, so that those after it stay the same elements.
 * @param {Child} child
 * @returns {(View | string)[]}
 */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (child === null || child === undefined || child === false) return [""];
  return [typeof child === "number" ? String(child) : child];
}

/**
 * @param {string} name a tag and its classes, as in `button.primary`
 * @param {Fields | null} [props] attributes, `on...` handlers, a `style` table, and a `key` that tells elements apart
 * @param {Child[]} children
 * @returns {View}
 */
export function h(name, props, ...children) {
  const [tag, ...classes] = name.split(".");
  const all = [...classes, props?.class].filter(Boolean).join(" ");
  return { tag, props: { ...props, class: all || null }, children: flatten(children) };
}

/** Makes the next patch put every field back to what its view says, as after a refused change. */
export function resetFields() {
  isResetDue = true;
}

/**
 * @param {any} element
 * @param {string} name
 * @param {any} value
 * @param {any} old
 */
function setProp(element, name, value, old) {
  if (name === "style") {
    for (const property of Object.keys({ ...old, ...value }))
      element.style.setProperty(property, value?.[property] ?? "");
  } else if (name.startsWith("on")) {
    element[name] = value ?? null;
  } else if (value === null || value === undefined || (value === false && !name.startsWith("aria-"))) {
    element.removeAttribute(name);
  } else {
    element.setAttribute(name, value);
  }
}

/**
 * @param {any} element
 * @param {View} view
 * @param {Fields} old
 */
function update(element, view, old) {
  for (const name of Object.keys({ ...old, ...view.props })) {
    const isAttribute = name !== "key" && !FIELD_STATE.includes(name);
    if (isAttribute && view.props[name] !== old[name]) setProp(element, name, view.props[name], old[name]);
  }
  patchChildren(element, view.children);
  const isReleased = held.delete(element);
  // After the options and the bounds, which decide what values are possible.
  for (const name of FIELD_STATE.filter((name) => name in view.props)) {
    if (isResetDue || isReleased || view.props[name] !== old[name]) element[name] = view.props[name];
  }
}

/** @param {View | string} view */
function create(view) {
  if (typeof view === "string") return document.createTextNode(view);
  const isSvg = SVG_TAGS.has(view.tag);
  const element = isSvg
    ? document.createElementNS("http://www.w3.org/2000/svg", view.tag)
    : document.createElement(view.tag);
  update(element, view, {});
  return element;
}

/**
 * @param {Element} parent
 * @param {(View | string)[]} views
 */
function patchChildren(parent, views) {
  const nodes = [...parent.childNodes];
  views.forEach((view, place) => {
    let node = nodes[place];
    const old = node && drawn.get(node);
    if (typeof view === "string" && typeof old === "string") {
      if (view !== old) node.nodeValue = view;
    } else if (
      typeof view === "object" &&
      typeof old === "object" &&
      view.tag === old.tag &&
      view.props.key === old.props.key
    ) {
      if (isHeld(node)) return;
      update(node, view, old.props);
    } else {
      const made = create(view);
      if (node) node.replaceWith(made);
      else parent.append(made);
      node = made;
    }
    drawn.set(node, view);
  });
  nodes.slice(views.length).forEach((node) => node.remove());
}

/**
 * @param {Element} parent
 * @param {Child} children
 */
export function patch(parent, children) {
  patchChildren(parent, flatten(children));
  isResetDue = false;
  isSettled = true;
}
