// Small controls that several views share.

import { h, resetFields } from "./dom.js";
import { refuseTyping, store } from "./store.js";

/** @typedef {[value: string, text: string]} Option */

/**
 * @param {Child} text
 * @param {() => void} onclick
 * @param {Fields} [props]
 */
export function button(text, onclick, props) {
  return h("button", { type: "button", onclick, ...props }, text);
}

/**
 * A button that ignores the second click of a double click. Use it where the first click puts another button in the
 * same place, such as the next hero's order.
 * @param {Child} text
 * @param {() => void} action
 * @param {Fields} [props]
 */
export function singleClickButton(text, action, props) {
  /** @param {MouseEvent} event */
  function onclick(event) {
    if (event.detail <= 1) action();
  }
  return h("button", { type: "button", onclick, ...props }, text);
}

/**
 * @param {string} text
 * @param {View} control
 */
export function labelled(text, control) {
  return h("label.field", null, h("span", null, text), control);
}

/**
 * @param {string} value it is offered even if it is not among the options
 * @param {Option[]} options
 * @param {(value: string) => void} choose
 * @param {Fields} [props]
 */
export function select(value, options, choose, props) {
  const all = options.some(([known]) => known === value) ? options : [[value, value], ...options];
  const onchange = (/** @type {any} */ event) => choose(event.target.value);
  const key = JSON.stringify(all);
  return h(
    "select",
    { key, value, onchange, ...props },
    all.map(([value, text]) => h("option", { value }, text)),
  );
}

/**
 * A list to pick one more thing from. With nothing to pick, it is absent.
 * @param {string} label
 * @param {string} prompt
 * @param {Option[]} options
 * @param {(value: string) => void} pick
 */
export function picker(label, prompt, options, pick) {
  /** @param {any} event */
  function onchange({ target }) {
    pick(target.value);
    target.value = "";
  }
  return (
    options.length > 0 &&
    select("", [["", prompt], ...options], pick, { onchange, class: "picker", "aria-label": label })
  );
}

/**
 * @param {string} label
 * @param {() => void} remove
 */
export function removeButton(label, remove) {
  const props = { class: "quiet", "aria-label": label, title: label };
  return singleClickButton(h("span", { "aria-hidden": true }, "✕"), remove, props);
}

/**
 * Something in a row of its kind, with a button that removes it.
 * @param {Child} content
 * @param {string} removeLabel
 * @param {() => void} remove
 */
export function chip(content, removeLabel, remove) {
  return h("span.chip", null, content, removeButton(removeLabel, remove));
}

/**
 * @param {string[]} names
 * @returns {Option[]}
 */
export function asOptions(names) {
  return names.map((name) => [name, name.replaceAll("_", " ")]);
}

/**
 * Puts a field back as it was, and says why.
 * @param {HTMLInputElement} field
 */
function refuse(field) {
  const name = field.ariaLabel?.replace(/, exactly$/, "") ?? field.labels?.[0]?.textContent ?? "The field";
  const what = field.validity.customError || field.validity.badInput ? "What was typed" : field.value;
  refuseTyping(`${name} is unchanged. ${what} was not taken. ${field.validationMessage}`);
  field.setCustomValidity("");
  resetFields();
}

/**
 * A number field drops a letter or a comma in silence, and `1,5` would become 15. So such a key spoils the value, until
 * something is deleted.
 * @param {any} event
 */
function noteDroppedKey({ target, data, inputType }) {
  const localDecimalMark = (0.5).toLocaleString().charAt(1);
  const dropped = [...(data ?? "")].find((key) => !/[\d\s.eE+-]/.test(key) && key !== localDecimalMark);
  if (dropped) target.setCustomValidity(`A number cannot have “${dropped}” in it. Write it as in 1500 or 1.5.`);
  else if (inputType.startsWith("delete")) target.setCustomValidity("");
}

/**
 * @param {string} value
 * @param {(text: string) => void} commit
 * @param {Fields} [props]
 */
export function textInput(value, commit, props) {
  /** @param {any} event */
  function onchange({ target }) {
    if (!target.validity.valid) return refuse(target);
    if (store.message?.isAboutTyping) store.message = null;
    commit(target.value.trim());
  }
  return h("input", { type: "text", spellcheck: "false", autocomplete: "off", value, onchange, ...props });
}

/**
 * @param {number | null | undefined} value
 * @param {(value: number | null) => void} commit an empty field gives null
 * @param {Fields} [props]
 */
export function numberInput(value, commit, props) {
  /** @param {any} event */
  function onblur({ target }) {
    // A field that was empty stays so when its text is no number, and then no `change` event comes.
    if (target.validity.badInput || target.validity.customError) refuse(target);
    props?.onblur?.();
  }
  const commitText = (/** @type {string} */ text) => commit(text === "" ? null : Number(text));
  return textInput(String(value ?? ""), commitText, {
    type: "number",
    onbeforeinput: noteDroppedKey,
    ...props,
    onblur,
  });
}

/**
 * @param {Child} text
 * @param {boolean} checked
 * @param {(checked: boolean) => void} set
 * @param {Fields} [props]
 */
export function checkbox(text, checked, set, props) {
  const onchange = (/** @type {any} */ event) => set(event.target.checked);
  return h("label.check", null, h("input", { type: "checkbox", checked, onchange, ...props }), text);
}

/**
 * @param {string} name
 * @param {Child} heading what stands beside the name
 * @param {Child} body
 * @param {Fields} [props]
 */
export function panel(name, heading, body, props) {
  return h("section.panel", { "aria-label": name, ...props }, h("header", null, h("h2", null, name), heading), body);
}

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 * @param {Fields} [props]
 */
export function table(headings, rows, props) {
  const head = h(
    "tr",
    null,
    headings.map((text) => h("th", { scope: "col" }, text)),
  );
  const body = rows.map((cells) =>
    h(
      "tr",
      null,
      cells.map((cell) => h("td", null, cell)),
    ),
  );
  return h("table", props, h("thead", null, head), h("tbody", null, body));
}

/** @param {string} text a diagnostic with its source lines */
export function diagnostic(text) {
  const lines = text.split(/(?<=\n)/).map((line) => (/^\s*\d*\s*\|/.test(line) ? h("span.quoted", null, line) : line));
  return h("pre.diagnostic", { tabindex: 0 }, lines);
}

/** @param {string} text */
export function working(text) {
  return h("span.working", null, text);
}

/**
 * The library's sentences put code between backticks.
 * @param {string} text
 */
export function prose(text) {
  return h(
    "span",
    null,
    text.split("`").map((part, place) => (place % 2 ? h("code", null, part) : part)),
  );
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1).replaceAll("_", " ");
}
