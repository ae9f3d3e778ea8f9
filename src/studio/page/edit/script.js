// A TOML boss script, phase by phase.

import { h } from "../core/dom.js";
import {
  asOptions,
  button,
  capitalised,
  checkbox,
  labelled,
  numberInput,
  panel,
  select,
  singleClickButton,
  table,
} from "../core/widgets.js";
import { luaNote } from "./lua_note.js";
import { Cursor } from "./writing.js";

const STATS = ["attack", "defence", "agility", "speed", "intelligence"];
const CHARGE_PARTS = ["charge_line", "charge_sound"];
const FIRST_MOVE = { attack: 0 };
/** What a new enrage begins with. */
const ENRAGE = { when: { round: 12 }, attack: { mul: 1.5 } };

/** @param {Cursor} cursor into `battle.toml`, which only a pack of the expansion format has */
function packOf({ data }) {
  return /** @type {Expansion} */ (data.expansion);
}

/**
 * A charge's line and sound go with it, and come back with it.
 * @param {Cursor} move
 * @param {string} label
 */
function chargeBox(move, label) {
  /** @param {boolean} isOn */
  function set(isOn) {
    const parts = CHARGE_PARTS.map((key) => [key, isOn ? move.at(key).formerValue(null) : null]);
    move.setKeys({ charge: isOn || null, ...Object.fromEntries(parts) });
  }
  return checkbox(null, move.value.charge === true, set, { "aria-label": label });
}

/**
 * @param {Cursor} move
 * @param {Monster} monster
 * @param {string} label
 */
function actionPicker(move, monster, label) {
  /** @type {import("../core/widgets.js").Option[]} */
  const swings = monster.swings.map((about, place) => [`attack ${place}`, `Swing ${place} (${about})`]);
  /** @type {import("../core/widgets.js").Option[]} */
  const spells = packOf(move).spells.map(({ id, name, about }) => [`spell ${id}`, `${name} (${about})`]);

  /** @param {string} picked */
  function pick(picked) {
    const [kind, number] = picked.split(" ");
    move.setKeys(
      kind === "attack"
        ? { attack: Number(number), spell: null, ignore_mp: null }
        : { spell: Number(number), attack: null, hits: null },
    );
  }

  const kind = "spell" in move.value ? "spell" : "attack";
  return select(`${kind} ${move.value[kind]}`, [...swings, ...spells], pick, { "aria-label": label, class: "action" });
}

/**
 * @param {Cursor} moves
 * @param {Monster} monster
 */
function moveTable(moves, monster) {
  const rows = moves.elements().map((move, place) => {
    const named = (/** @type {string} */ what) => ({ "aria-label": `Move ${place + 1} ${what}` });
    const isSpell = "spell" in move.value;
    return [
      actionPicker(move, monster, `Move ${place + 1} action`),
      move.at("weight").number({ placeholder: 1, ...named("weight") }),
      !isSpell && move.at("hits").number({ placeholder: 1, ...named("hits") }),
      move.at("cooldown").number({ placeholder: 0, ...named("cooldown") }),
      move.at("target").choice("the phase's", asOptions(packOf(moves).target_rules), named("target")),
      chargeBox(move, `Move ${place + 1} charges`),
      isSpell && move.at("ignore_mp").flag(`Move ${place + 1} needs no MP`),
      move.remover(`Remove move ${place + 1}`),
    ];
  });
  const headings = ["Move", "Weight", "Hits", "Cooldown", "Target", "Charge", "No MP", ""];
  const list = rows.length > 0 ? table(headings, rows) : h("p.soft", null, "It keeps the moves that it had.");
  return [list, button("Add a move", () => moves.push(FIRST_MOVE), { class: "quiet" })];
}

/**
 * A stat is set outright by a number, and scaled by `{ mul }`.
 * @param {Cursor} phase
 * @param {string} name
 */
function stat(phase, name) {
  const written = phase.at(name);
  if (typeof written.value === "number") return labelled(`${capitalised(name)} =`, written.number());
  const commit = (/** @type {number | null} */ mul) => (mul === null ? written.set(null) : written.at("mul").set(mul));
  return labelled(`${capitalised(name)} ×`, numberInput(written.value?.mul, commit, { step: "any", placeholder: 1 }));
}

/**
 * @param {Cursor} phase
 * @param {Monster} monster
 * @param {string} name
 * @param {[key: string, label: string][]} triggers
 */
function phasePanel(phase, monster, name, triggers) {
  const { lines, target_rules } = packOf(phase);
  const when = triggers.map(([key, label]) => labelled(label, phase.at("when").at(key).number()));
  const effects = [STATS.map((name) => stat(phase, name)), labelled("Heal %", phase.at("heal_pct").number())];
  const fields = h(
    "div.fields",
    null,
    when,
    labelled(
      "Banner",
      phase.at("line").choice(
        "none",
        lines.map((line) => [line, line]),
      ),
    ),
    labelled("Target", phase.at("target").choice("the script's", asOptions(target_rules))),
    triggers.length > 0 && effects,
  );
  const shown = ["when", "moves", "line", "target", ...(triggers.length > 0 ? ["heal_pct", ...STATS] : [])];
  const rest = Object.keys(phase.value).filter((key) => !shown.includes(key));
  const heading = [
    h("span.soft", null, rest.length > 0 && `also has ${rest.join(", ")}`),
    h("span.spacer"),
    phase.remover(`Remove ${name.toLowerCase()}`),
  ];
  return panel(name, heading, [fields, moveTable(phase.at("moves"), monster)]);
}

/** @param {Cursor} phases */
function addPhase(phases) {
  const thresholds = phases.elements().map((phase) => phase.value.when?.hp_below_pct ?? 100);
  const when = { hp_below_pct: Math.floor(Math.min(100, ...thresholds) / 2) };
  phases.push(thresholds.length === 0 ? { moves: [FIRST_MOVE] } : { when });
}

/**
 * @param {Cursor} script
 * @param {(key: string) => boolean} isOwn whether the TOML's value of a key is the one that plays
 */
function traits(script, isOwn) {
  const pack = packOf(script);
  const immune = script.at("immune");
  const toggle = (/** @type {string} */ name) => (/** @type {boolean} */ isOn) =>
    isOn ? immune.push(name) : immune.at(immune.value?.indexOf(name) ?? 0).set(null);
  const boxes = pack.statuses.map((name) => checkbox(name, immune.value?.includes(name) ?? false, toggle(name)));
  const lastStand = script.at("last_stand");
  const setLastStand = (/** @type {boolean} */ isOn) =>
    script.setKeys({ last_stand: isOn ? lastStand.formerValue({}) : null });
  return h(
    "div.fields",
    null,
    isOwn("target") && labelled("Target", script.at("target").choice("random", asOptions(pack.target_rules))),
    isOwn("last_stand") && checkbox("Last stand", lastStand.value !== undefined, setLastStand),
    isOwn("immune") && h("fieldset.row-of", null, h("legend", null, "Immune to"), boxes),
  );
}

/**
 * @param {Data} data
 * @param {Monster} monster
 */
export function scriptEditor(data, monster) {
  const about = h(
    "span.soft",
    null,
    `based on ${monster.base}${monster.swings_are_stand_ins ? ", whose swings are stand-ins" : ""}`,
  );
  const isOwn = (/** @type {string} */ key) => !(key in monster.keys_in_lua);
  const script = new Cursor(data, "battle.toml", ["monsters", monster.key, "script"], monster.script);
  const phases = script.at("phases");
  const enrage = script.at("enrage");
  const hasOwnPhases = isOwn("phases") && isOwn("timeline");
  const shownPhases = hasOwnPhases ? phases.elements() : [];
  const usesBase = hasOwnPhases && isOwn("on_turn") && shownPhases.length === 0;
  /** @type {[string, string][]} */
  const triggers = [
    ["hp_below_pct", "When HP below %"],
    ["round", "or from round"],
    ["allies_down", "or allies down"],
  ];
  return [
    panel(monster.name, about, [
      traits(script, isOwn),
      luaNote(monster.keys_in_lua),
      usesBase && h("p.soft", null, "With no phases, its base's own AI picks the moves."),
    ]),
    h(
      "div.stack",
      null,
      shownPhases.map((phase, place) => phasePanel(phase, monster, `Phase ${place + 1}`, place > 0 ? triggers : [])),
    ),
    isOwn("enrage") && enrage.value && phasePanel(enrage, monster, "Enrage", [["round", "From round"]]),
    h(
      "div.row-of",
      null,
      hasOwnPhases && singleClickButton("Add a phase", () => addPhase(phases)),
      isOwn("enrage") && !enrage.value && singleClickButton("Add an enrage", () => enrage.set(ENRAGE)),
    ),
  ];
}
