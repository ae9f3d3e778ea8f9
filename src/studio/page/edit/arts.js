// A pack's arts, and the others that their arrows collide with.

import { h } from "../core/dom.js";
import { freshName } from "../core/prompt.js";
import { redraw } from "../core/store.js";
import { labelled, panel, prose, select, singleClickButton, table, textInput } from "../core/widgets.js";
import { previewed, previewing } from "./preview.js";
import { Cursor } from "./writing.js";

const FILE = "arts.toml";

/** The art that is being made up. */
const draft = { name: "", character: "", clip: "", commands: "" };

/**
 * @param {Data} data
 * @param {Art} art
 * @param {ReturnType<typeof previewed>} preview
 */
function artPanel(data, { key, written }, { shown, error, change }) {
  const art = new Cursor(data, FILE, ["arts", key], written);
  const text = (/** @type {Cursor} */ it, /** @type {Fields} */ props) =>
    textInput(it.value ?? "", (value) => it.set(value || null), props);
  const refusal = change?.path[1] === key && error ? [error.brief] : [];
  const collisions = [...refusal, ...(shown.arts.find((it) => it.key === key)?.collisions ?? [])];
  const fields = h(
    "div.fields",
    null,
    labelled("Name", text(art.at("name"), {})),
    labelled(
      "Arrows",
      text(art.at("commands"), { placeholder: "none: a finisher", oninput: previewing(art.at("commands"), String) }),
    ),
    labelled("AP", art.at("ap").number({ placeholder: 0 })),
    labelled("Damage %", art.at("damage_pct").number({ placeholder: 100 })),
  );
  const found = collisions.map((words) => h("li", null, h("span.pill.warn", null, "Collision"), " ", prose(words)));
  const list = h(
    "ul.list",
    { "aria-live": "polite" },
    found.length > 0 ? found : h("li", null, h("span.pill.good", null, "✓ No collisions")),
  );
  const heading = [
    h("span.soft", null, `${written.character}, arts.${key}`),
    h("span.spacer"),
    art.remover(`Remove ${written.name}`),
  ];
  return panel(written.name, heading, [fields, list], { key });
}

/**
 * @param {Data} data
 * @param {Expansion} pack
 */
function newArt(data, pack) {
  const { heroes } = pack;
  const set = (/** @type {keyof typeof draft} */ key) => (/** @type {string} */ value) => {
    draft[key] = value;
    redraw();
  };
  /** @type {(key: keyof typeof draft, props: Fields) => View} */
  const draftInput = (key, props) =>
    textInput(draft[key], set(key), { ...props, oninput: (/** @type {any} */ event) => set(key)(event.target.value) });
  const hero = heroes.find(({ key }) => key === draft.character) ?? heroes[0];
  const own = pack.built_in_arts.filter(({ about }) => about.toLowerCase().startsWith(hero.key));
  const clip = (own.find(({ name }) => name === draft.clip) ?? own[0])?.name ?? "";

  async function add() {
    const stem =
      draft.name
        .toLowerCase()
        .match(/[a-z0-9]+/g)
        ?.join("_") ?? "art";
    const key = freshName(
      stem,
      pack.arts.map((art) => art.key),
    );
    // The game spells some clips otherwise than our list does, and a number is always right.
    const segments = [{ art: own.find(({ name }) => name === clip)?.id ?? clip }];
    const art = { character: hero.key, name: draft.name, commands: draft.commands, segments };
    if (await new Cursor(data, FILE, ["arts", key], null).set(art)) Object.assign(draft, { name: "", commands: "" });
  }

  const fields = h(
    "div.fields",
    null,
    labelled(
      "Hero",
      select(
        hero.key,
        heroes.map(({ key, name }) => [key, name]),
        set("character"),
      ),
    ),
    labelled("Name", draftInput("name", {})),
    labelled("Arrows", draftInput("commands", { placeholder: "such as DLDLD" })),
    labelled(
      "Clip",
      select(
        clip,
        own.map(({ name }) => [name, name]),
        set("clip"),
      ),
    ),
    singleClickButton("Add the art", add, { class: "primary", disabled: !draft.name || !draft.commands }),
  );
  const known = table(
    ["Art", "About"],
    own.map(({ name, about }) => [name, about]),
  );
  return panel("New art", null, [fields, h("details", null, h("summary", null, `${hero.name}'s own arts`), known)]);
}

/**
 * @param {Data} data
 * @param {Expansion} pack
 */
export function artsEditor(data, pack) {
  const preview = previewed(data, pack, FILE);
  return [
    h(
      "div.stack",
      null,
      pack.arts.map((art) => artPanel(data, art, preview)),
    ),
    newArt(data, pack),
  ];
}
