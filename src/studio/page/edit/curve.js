// The experience curve, against the game's own.

import { chart, legend } from "../core/chart.js";
import { h } from "../core/dom.js";
import { asOptions, button, labelled, numberInput, panel, select, table } from "../core/widgets.js";
import { previewed, previewing } from "./preview.js";
import { Cursor } from "./writing.js";

const FILE = "progression.toml";
/** A curve's first total is this level's. */
const FIRST_LEVEL = 2;
const TABLE_LEVELS = [5, 10, 20, 30, 40, 50, 70, 99];
const BAND_LEVELS = 10;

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
  const addBand = () => bands.push({ from_level: (bands.value?.at(-1)?.from_level ?? 0) + BAND_LEVELS, mul: 1 });
  const total = (/** @type {Cursor} */ it, /** @type {number} */ place) =>
    labelled(
      `Level ${place + FIRST_LEVEL}`,
      it.number({ class: "long", required: true, oninput: previewing(it, Number) }),
    );
  switch (curve.value?.kind) {
    case "scaled":
      return h("div.fields", null, factor(curve.at("mul"), "Factor", pending));
    case "banded":
      return h("div", null, bands.elements().map(band), button("Add a band", addBand, { class: "quiet" }));
    case "explicit":
      return h("div.fields.totals", null, curve.at("levels").elements().map(total));
    default:
      return null;
  }
}

/** @param {Data} data */
export function curveEditor(data) {
  const { shown, error, change } = previewed(data, FILE);
  const { loaded = [], original = [] } = shown.exp ?? {};
  const curve = new Cursor(data, FILE, ["xp_curve"], data.xp_curve);
  /** @type {Record<string, Fields>} */
  const starts = {
    retail: {},
    scaled: { mul: 1 },
    banded: { bands: [{ from_level: BAND_LEVELS, mul: 1 }] },
    explicit: { levels: loaded },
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
