// The experience curve, against the game's own.

import { chart, legend } from "../core/chart.js";
import { h } from "../core/dom.js";
import { asOptions, labelled, numberInput, panel, select, singleClickButton, table } from "../core/widgets.js";
import { previewed, previewing } from "./preview.js";
import { Cursor } from "./writing.js";

const FILE = "progression.toml";
/** A curve's first total is this level's. */
const FIRST_LEVEL = 2;
const TABLE_LEVELS = [5, 10, 20, 30, 40, 50, 70, 99];
const BAND_LEVELS = 10;
const LAST_LEVEL = 99;

/**
 * @param {Cursor} mul
 * @param {string} label
 * @param {Change} [pending]
 */
function factor(mul, label, pending) {
  const value = pending?.path.join() === mul.path.join() ? Number(pending.value) : mul.value;
  const [oninput, onchange] = [
    previewing(mul, Number),
    (/** @type {any} */ event) => mul.set(Number(event.target.value)),
  ];
  const slider = h("input", {
    type: "range",
    min: 0.1,
    max: 3,
    step: 0.05,
    value,
    oninput,
    onchange,
    "aria-label": `${label}, slider`,
  });
  return [
    labelled(
      label,
      numberInput(value, (typed) => mul.set(typed), { step: "any" }),
    ),
    slider,
  ];
}

/**
 * @param {Cursor} curve
 * @param {Change} [pending]
 */
function kindFields(curve, pending) {
  const bands = curve.at("bands");
  const band = (/** @type {Cursor} */ it, /** @type {number} */ place) =>
    h(
      "div.fields",
      null,
      labelled(`Band ${place + 1} from level`, it.at("from_level").number()),
      factor(it.at("mul"), `Band ${place + 1} factor`, pending),
      it.remover(`Remove band ${place + 1}`),
    );
  const lastStart = bands.value?.at(-1)?.from_level ?? 0;
  const newBand = { from_level: Math.min(lastStart + BAND_LEVELS, LAST_LEVEL), mul: bands.value?.at(-1)?.mul ?? 1 };
  const addBand =
    lastStart < LAST_LEVEL && singleClickButton("Add a band", () => bands.push(newBand), { class: "quiet" });
  const total = (/** @type {Cursor} */ it, /** @type {number} */ place) =>
    labelled(
      `Level ${place + FIRST_LEVEL}`,
      it.number({ class: "long", required: true, oninput: previewing(it, Number) }),
    );
  switch (curve.value?.kind) {
    case "scaled":
      return h("div.fields", null, factor(curve.at("mul"), "Factor", pending));
    case "banded":
      return [h("div.bands", null, bands.elements().map(band)), addBand];
    case "explicit":
      return h("div.fields.totals", null, curve.at("levels").elements().map(total));
    default:
      return null;
  }
}

/**
 * `totals` as a pack may write them out: each above the one before, and none above `most`.
 * @param {number[]} totals
 * @param {number} most
 */
function writable(totals, most) {
  let previous = 0;
  return totals.map((total, place) => {
    const levelsLeft = totals.length - 1 - place;
    previous = Math.min(Math.max(total, previous + 1), most - levelsLeft);
    return previous;
  });
}

/**
 * @param {Data} data
 * @param {Expansion} pack
 */
export function curveEditor(data, pack) {
  const { shown, error, change } = previewed(data, pack, FILE);
  const { loaded = [], original = [], most = Infinity } = shown.exp ?? {};
  const curve = new Cursor(data, FILE, ["xp_curve"], pack.xp_curve);
  /** @type {Record<string, Fields>} */
  const starts = {
    retail: {},
    scaled: { mul: curve.at("mul").formerValue(1) },
    banded: { bands: curve.at("bands").formerValue([{ from_level: BAND_LEVELS, mul: 1 }]) },
    explicit: { levels: curve.at("levels").formerValue(writable(loaded, most)) },
  };
  const setKind = (/** @type {string} */ kind) =>
    curve.setKeys({ kind, mul: null, bands: null, levels: null, ...starts[kind] });
  const kinds = labelled("Kind", select(curve.value?.kind ?? "retail", asOptions(Object.keys(starts)), setKind));

  const line = (/** @type {number[]} */ totals) => totals.map((total, place) => [place + FIRST_LEVEL, total]);
  const series = [
    { name: "This pack", look: "party", points: line(loaded) },
    { name: "Retail", look: "novice", points: line(original) },
  ];
  const yText = new Intl.NumberFormat("en", { notation: "compact" }).format;
  const plot = chart({
    label: "Total experience by level",
    x: [FIRST_LEVEL, original.length + 1],
    top: Math.max(...loaded, ...original),
    yText,
    series,
  });
  const figures = (/** @type {number[]} */ totals) =>
    TABLE_LEVELS.map((level) => totals[level - FIRST_LEVEL]?.toLocaleString("en"));
  const totals = table(
    ["Level", ...TABLE_LEVELS.map(String)],
    [
      ["This pack", ...figures(loaded)],
      ["Retail", ...figures(original)],
    ],
  );
  return [
    panel("XP curve", null, [
      h("div.fields", null, kinds),
      kindFields(curve, change),
      error && h("p.refusal", null, error.brief),
    ]),
    panel("Total experience", legend(series), [plot, totals]),
  ];
}
