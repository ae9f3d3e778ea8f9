// Entering arrows one by one. The server says which arts they form, and whether the hero can afford them.

import { h } from "../core/dom.js";
import { ask } from "../core/server.js";
import { redraw } from "../core/store.js";
import { button, singleClickButton } from "../core/widgets.js";

/** @type {Record<string, [name: string, sign: string]>} */
const ARROWS = { U: ["Up", "↑"], L: ["Left", "←"], D: ["Down", "↓"], R: ["Right", "→"] };

/**
 * @typedef {object} Entered
 * @property {import("./draft.js").Draft | null} draft
 * @property {string} arrows
 * @property {Reply<{ entry: MenuEntry }> | null} preview
 * @property {(entry: MenuEntry) => void} [whenNamed] set by a strike that came before `preview`
 */

/** @type {Entered} */
let entered = { draft: null, arrows: "", preview: null };

/** @param {string} arrows such as `UDL` */
export function signs(arrows) {
  return [...arrows].map((letter) => ARROWS[letter]?.[1] ?? letter).join("");
}

/** @param {string} arrows */
async function enter(arrows) {
  /** @type {Entered} */
  const own = { draft: entered.draft, arrows, preview: null };
  entered = own;
  if (arrows) own.preview = await ask({ op: "preview_order", action: { arts: arrows } });
  if (own.preview?.answer) own.whenNamed?.(own.preview.answer.entry);
  redraw();
}

/**
 * @param {import("./draft.js").Draft} draft the pad is emptied for each new one
 * @param {(entry: MenuEntry) => void} choose
 */
export function arrowPad(draft, choose) {
  if (entered.draft !== draft) entered = { draft, arrows: "", preview: null };
  const { arrows, preview } = entered;
  const erase = () => enter(entered.arrows.slice(0, -1));

  function strike() {
    if (!entered.arrows || entered.preview?.error) return;
    if (entered.preview?.answer) choose(entered.preview.answer.entry);
    else entered.whenNamed = choose;
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const letter = Object.keys(ARROWS).find((letter) => event.key === `Arrow${ARROWS[letter][0]}`);
    if (letter) enter(entered.arrows + letter);
    else if (event.key === "Backspace") erase();
    else if (event.key === "Enter" && event.target === event.currentTarget) strike();
    else return;
    event.preventDefault();
  }

  const keys = Object.entries(ARROWS).map(([letter, [name, sign]]) =>
    button(sign, () => enter(entered.arrows + letter), { class: name.toLowerCase(), "aria-label": name, tabindex: -1 }),
  );
  const entry = preview?.answer?.entry;
  const words = entry ? [entry.order.name, entry.details.cost].filter(Boolean).join(" · ") : preview?.error?.brief;
  const note = entry?.details.note && h("span.note", null, `${entry.details.note}.`);
  return h(
    "div.pad",
    { role: "group", "aria-label": "Arrow pad", tabindex: 0, onkeydown },
    h("div.keys", null, keys),
    h(
      "div.reading",
      null,
      h(
        "output",
        { class: entry ? "formed" : preview ? "refusal" : "soft" },
        arrows ? [h("b.arrows", null, signs(arrows)), words, note] : "Click arrows, or press arrow keys and Enter.",
      ),
    ),
    h(
      "div.verbs",
      null,
      singleClickButton("Strike", strike, { class: "primary", disabled: !entry }),
      button("Erase", erase, { disabled: !arrows }),
    ),
  );
}
