// The field: both sides' cards, the banner, flashes, the tint, the map and the bag.

import { h } from "../core/dom.js";
import { capitalised } from "../core/widgets.js";
import { card } from "./cards.js";
import { map } from "./map.js";

const FRAMES_A_SECOND = 60;
const USUAL_FRAMES = 30;

/** @param {Fields} event a script may put anything in it */
function colour(event) {
  const parts = Array.isArray(event.color) ? event.color.slice(0, 3).map(Number) : [];
  return parts.length === 3 && parts.some((part) => part > 0) ? parts : null;
}

/** @param {import("./playback.js").Scene} scene */
function lights({ lines, firstNew }) {
  const tint = lines.findLast(({ event }) => event.event === "tint")?.event;
  const shade = tint && colour(tint)?.map((part) => (tint.mode === "subtract" ? 255 - part : part));
  const number = lines.findLastIndex(({ event }) => event.event === "flash");
  const flash = number >= firstNew ? lines[number].event : {};
  const seconds = (Number(flash.frames) || USUAL_FRAMES) / FRAMES_A_SECOND;
  const style = { background: `rgb(${colour(flash)})`, "animation-duration": `${seconds}s` };
  return [
    shade && h("div.tint", { style: { background: `rgb(${shade})` } }),
    colour(flash) && h("div.flash", { key: number, style }),
  ];
}

/**
 * The ending, or else the latest banner of this round or the one before.
 * @param {Line[]} lines
 */
function banner(lines) {
  const round = lines.at(-1)?.event.round ?? 0;
  const lastAction = lines.findLastIndex(({ event }) => event.event === "action");
  const words = (/** @type {Line} */ { event, text }, /** @type {number} */ number) =>
    ({ end: text, wave: text, banner: event.text, action: number === lastAction && event.banner })[String(event.event)];
  const number = lines.findLastIndex((line, number) => line.event.round >= round - 1 && words(line, number));
  const shown = number >= 0 && h("span", { key: number }, String(words(lines[number], number)));
  return h("div.banner", { role: "status" }, shown);
}

/**
 * @param {Status["bag"]} stacks
 * @param {Status["item_names"]} names
 */
function bag(stacks, names) {
  const items = stacks.map(([key, count]) =>
    h("li", null, names[key] ?? capitalised(key), " ", h("b", null, `×${count}`)),
  );
  const contents = items.length > 0 ? items : h("li.soft", null, "empty");
  return h("ul.bag", { "aria-label": "Bag" }, h("li.soft", { "aria-hidden": true }, "Bag"), contents);
}

/**
 * @param {Fight} fight
 * @param {import("./playback.js").Scene} scene
 * @param {import("./map.js").Aiming | null} aiming
 */
export function stage(fight, scene, aiming) {
  const { lines, actors, firstNew, isPlaying } = scene;
  const action = lines.findLastIndex(({ event }) => event.event === "action");
  const since = Math.max(action, firstNew);
  /** @type {[Fields, number][]} */
  const recent = lines.slice(since).map(({ event }, place) => [event, since + place]);
  const acting = isPlaying ? recent.length > 0 && lines[action]?.event.actor : fight.awaiting;
  const { gear, item_names } = fight.status;
  const cardOf = (/** @type {Actor} */ actor) => card(actor, gear[actor.id] ?? [], actor.id === acting, recent);
  const side = (/** @type {string} */ name) =>
    h("div.side", { role: "group", "aria-label": name }, actors.filter((actor) => actor.side === name).map(cardOf));
  const hasMap = actors.some((actor) => actor.place);
  return h(
    "section.stage",
    { "aria-label": "The field", class: hasMap && "with-map" },
    lights(scene),
    h("div.sides", { tabindex: -1 }, side("monsters"), banner(lines), side("party")),
    hasMap && map(fight, scene, aiming),
    bag(scene.bag, item_names),
  );
}
