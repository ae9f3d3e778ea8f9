// Where everyone stands, in a game whose actors have an `x` and a `y`.

import { h } from "../core/dom.js";
import { title } from "./playback.js";

const MIN_SPAN = 10;
/** How much of the map the actors spread over. */
const FILL = 0.7;
const ASPECT = 4 / 3;

/**
 * @param {Place[]} places
 * @param {Actor[]} actors
 * @param {{ point: Fields, pick: (x: number, y: number) => void } | null} aiming an order that wants a point
 */
export function map(places, actors, aiming) {
  const [across, down] = [places.map((place) => place.x), places.map((place) => place.y)].map((values) => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return { middle: (low + high) / 2, span: high - low };
  });
  const width = Math.max(across.span, down.span * ASPECT, MIN_SPAN) / FILL;
  const height = width / ASPECT;
  const at = (/** @type {Fields} */ { x, y }) => ({
    left: `${50 + (100 * (x - across.middle)) / width}%`,
    top: `${50 + (100 * (y - down.middle)) / height}%`,
  });

  /** @param {any} event */
  function onclick(event) {
    const box = event.currentTarget.getBoundingClientRect();
    const x = across.middle + ((event.clientX - box.left) / box.width - 0.5) * width;
    const y = down.middle + ((event.clientY - box.top) / box.height - 0.5) * height;
    aiming?.pick(Math.round(x), Math.round(y));
  }

  const tokens = actors.flatMap((actor) => {
    const place = places.find(({ id }) => id === actor.id);
    if (!place || actor.fled) return [];
    const label = `${title(actor)} at ${Math.round(place.x)}, ${Math.round(place.y)}`;
    const props = {
      key: actor.id,
      class: `${actor.side} ${actor.alive ? "" : "out"}`,
      style: at(place),
      role: "img",
      "aria-label": label,
      title: label,
    };
    return h("span.token", props, h("span", null, title(actor)));
  });
  const aim = aiming && h("span.aim", { style: at(aiming.point) }, "+");
  const scale = h("span.scale", null, `${Math.round(width)} across`);
  return h("div.map", { class: aiming && "aiming", role: "group", "aria-label": "Map", onclick }, scale, aim, tokens);
}
