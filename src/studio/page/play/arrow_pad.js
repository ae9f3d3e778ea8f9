// Entering arrows one by one. The server says which arts they form, and whether the hero can afford them.

import { h } from "../core/dom.js";
import { ask } from "../core/server.js";
import { redraw } from "../core/store.js";
import { button } from "../core/widgets.js";

/** @type {Record<string, [name: string, sign: string]>} */
const ARROWS = { U: ["Up", "↑"], L: ["Left", "←"], D: ["Down", "↓"], R: ["Right", "→"] };

/** @type {{ arrows: string, preview: Reply<Fields> | null }} */
let entered = { arrows: "", preview: null };

/** @param {string} arrows such as `UDL` */
export function signs(arrows) {
  return [...arrows].map((letter) => ARROWS[letter]?.[1] ?? letter).join("");
}

/** @param {string} arrows */
export async function enter(arrows) {
  const own = (entered = { arrows, preview: /** @type {Reply<Fields> | null} */ (null) });
  if (arrows) own.preview = await ask({ op: "preview_order", action: { arts: arrows } });
  redraw();
}

/** @param {(order: Fields) => void} choose */
export function arrowPad(choose) {
  const { arrows, preview } = entered;
  const erase = () => enter(entered.arrows.slice(0, -1));

  // The name may still be on its way, so this asks again.
  async function strike() {
    const { answer } = entered.arrows ? await ask({ op: "preview_order", action: { arts: entered.arrows } }) : {};
    if (answer) choose(answer.order);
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
  const order = preview?.answer?.order;
  const words = order ? `${order.name}${order.cost ? ` · ${order.cost} AP` : ""}` : preview?.error?.brief;
  return h(
    "div.pad",
    { role: "group", "aria-label": "Arrow pad", tabindex: 0, onkeydown },
    h("div.keys", null, keys),
    h(
      "div.reading",
      null,
      h("b.arrows", null, signs(arrows)),
      h(
        "output",
        { class: order ? "formed" : preview ? "refusal" : "soft" },
        arrows ? words : "Click arrows, or press arrow keys and Enter.",
      ),
      h(
        "div.row-of",
        null,
        button("Strike", strike, { class: "primary", disabled: !order }),
        button("Erase", erase, { disabled: !arrows }),
      ),
    ),
  );
}
