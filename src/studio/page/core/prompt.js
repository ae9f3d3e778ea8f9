// A modal question whose answer is a name.

import { h, patch } from "./dom.js";
import { ask } from "./server.js";
import { button, labelled } from "./widgets.js";

/**
 * Stays open, with the reason, for as long as the server refuses the name.
 * @param {{ title: string, about: string, name: string, verb: string, taken?: string[], noun?: string }} words
 * @param {(name: string) => Fields} command
 * @param {(answer: any, name: string) => void} done
 */
export function promptForName({ title, about, name, verb, taken = [], noun = "Name" }, command, done) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.setAttribute("aria-label", title);
  dialog.onclose = () => dialog.remove();
  let isAsking = false;

  /** @param {any} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (isAsking) return;
    name = event.target.elements.given.value.trim();
    if (taken.includes(name)) return draw(`There is a ${name} already.`);
    isAsking = true;
    const { answer, error } = await ask(command(name));
    isAsking = false;
    if (error) return draw(error.text);
    dialog.close();
    done(answer, name);
  }

  /** @param {string} refusal */
  function draw(refusal) {
    const input = h("input", { name: "given", value: name, required: true, autocomplete: "off", spellcheck: "false" });
    const buttons = h(
      "footer",
      null,
      button("Cancel", () => dialog.close()),
      h("button.primary", null, verb),
    );
    const reason = h("p.refusal", { role: "alert" }, refusal);
    patch(
      dialog,
      h("form", { onsubmit }, h("h2", null, title), h("p.soft", null, about), labelled(noun, input), reason, buttons),
    );
  }

  draw("");
  dialog.showModal();
  dialog.querySelector("input")?.select();
}

/**
 * `stem`, or else `stem_2` and so on: the first that is not taken.
 * @param {string} stem
 * @param {string[]} taken
 */
export function freshName(stem, taken) {
  let name = stem;
  for (let number = 2; taken.includes(name); number++) name = `${stem}_${number}`;
  return name;
}
