// Where everyone stands, in a game whose actors have an `x` and a `y`, and the ground that an order covers.

import { h } from "../core/dom.js";
import { capitalised } from "../core/widgets.js";
import { placeLabels } from "./map_labels.js";
import { title } from "./playback.js";

/** The picture's own units, which are about a pixel each. */
const WIDTH = 320;
const HEIGHT = 240;
/** The margin in a game that names none, as a share of the actors' spread, and at the least. */
const USUAL_MARGIN_SHARE = 0.5;
const MIN_MARGIN = 5;
/** The map grows when an actor has less than this share of the margin left. */
const TIGHT_SHARE = 0.2;

/**
 * @typedef {object} Aiming
 * @property {Area | null} area
 * @property {Spot} point
 * @property {(spot: Spot) => void} [pick] only for an order that wants a point
 * @property {(spot: Spot | null) => void} [hover]
 */

/**
 * The ground that is shown: where the fight began, with a margin. It grows when somebody nears its edge and never
 * shrinks, so the map holds still while the actors close in.
 * @param {Line[]} lines
 * @param {MapDetails} details
 */
function extent(lines, details) {
  const moves = lines.flatMap(({ event }) => (event.event === "hud" && event.place ? [event] : []));
  // Only an actor's first `hud` event has its side.
  const firstMove = moves.findIndex((event) => !event.side);
  const opening = moves.slice(0, firstMove < 0 ? moves.length : firstMove).map((event) => event.place);
  const landmarks = details.marks.filter(({ radius }) => radius === null).map(({ x, y }) => [x, y]);
  const ranges = [0, 1].map((axis) => {
    const values = [...opening, ...landmarks].map((place) => place[axis]);
    return values.length > 0 ? { low: Math.min(...values), high: Math.max(...values) } : { low: 0, high: 0 };
  });
  const spread = Math.max(...ranges.map(({ low, high }) => high - low));
  const margin = details.margin || Math.max(spread * USUAL_MARGIN_SHARE, MIN_MARGIN);
  for (const [axis, range] of ranges.entries()) {
    range.low -= margin;
    range.high += margin;
    for (const { place } of moves) {
      if (place[axis] < range.low + margin * TIGHT_SHARE) range.low = place[axis] - margin;
      if (place[axis] > range.high - margin * TIGHT_SHARE) range.high = place[axis] + margin;
    }
  }
  const [across, down] = ranges;
  const scale = Math.min(WIDTH / (across.high - across.low), HEIGHT / (down.high - down.low));
  const left = (across.low + across.high - WIDTH / scale) / 2;
  const top = (down.low + down.high - HEIGHT / scale) / 2;
  return {
    scale,
    toPicture: (/** @type {Spot} */ { x, y }) => ({ x: (x - left) * scale, y: (y - top) * scale }),
    toGround: (/** @type {Spot} */ { x, y }) => ({ x: Math.round(left + x / scale), y: Math.round(top + y / scale) }),
  };
}

/** @typedef {ReturnType<typeof extent>} Extent */

/**
 * @param {Aiming} aiming
 * @param {Actor | undefined} actor whose order it is
 * @param {Extent} extent
 */
function aimShapes({ area, point }, actor, { scale, toPicture }) {
  const { x, y } = toPicture(point);
  const shapes = [h("line.cross", { x1: x - 5, x2: x + 5, y1: y, y2: y })];
  shapes.push(h("line.cross", { x1: x, x2: x, y1: y - 5, y2: y + 5 }));
  if (area?.radius) shapes.push(h("circle.area", { cx: x, cy: y, r: area.radius * scale }));
  if (area?.width && actor?.place) {
    const from = toPicture({ x: actor.place[0], y: actor.place[1] });
    const degrees = (Math.atan2(y - from.y, x - from.x) * 180) / Math.PI;
    const length = Math.hypot(x - from.x, y - from.y) + (area.overshoot ?? 0) * scale;
    const thickness = area.width * scale;
    const transform = `translate(${from.x} ${from.y}) rotate(${degrees})`;
    shapes.push(h("rect.area", { y: -thickness / 2, width: length, height: thickness, transform }));
  }
  return h("g.aim", { "aria-hidden": true }, shapes);
}

/**
 * Everything that has a name on the map.
 * @param {import("./playback.js").Scene} scene
 * @param {number} scale
 * @returns {{ key: string, name: string, spot: Spot, look: string, shape: View }[]}
 */
function pieces({ actors, marks }, scale) {
  const ofActors = actors.flatMap((actor) => {
    if (!actor.place || actor.fled) return [];
    const square = h("rect", { x: -4, y: -4, width: 8, height: 8 });
    const shape = actor.side === "party" ? h("circle", { r: 4.5 }) : square;
    const spot = { x: actor.place[0], y: actor.place[1] };
    return { key: actor.id, name: title(actor), spot, look: `${actor.side} ${actor.alive ? "" : "out"}`, shape };
  });
  const ofMarks = marks.map(({ name, x, y, radius }, place) => {
    const diamond = h("polygon", { points: "0,-5 5,0 0,5 -5,0" });
    const shape = radius ? h("circle.area", { r: radius * scale }) : diamond;
    return { key: `mark ${place}`, name: capitalised(name), spot: { x, y }, look: "landmark", shape };
  });
  return [...ofActors, ...ofMarks];
}

/**
 * @param {Fight} fight
 * @param {import("./playback.js").Scene} scene
 * @param {Aiming | null} aiming
 */
export function map(fight, scene, aiming) {
  const ground = extent(scene.lines, fight.status.map);

  /** @param {any} event */
  function spotUnder(event) {
    const fromScreen = event.currentTarget.getScreenCTM().inverse();
    return ground.toGround(new DOMPoint(event.clientX, event.clientY).matrixTransform(fromScreen));
  }

  const handlers = aiming?.pick && {
    onclick: (/** @type {MouseEvent} */ event) => event.detail <= 1 && aiming.pick?.(spotUnder(event)),
    // The focus stays among the orders.
    onmousedown: (/** @type {MouseEvent} */ event) => event.preventDefault(),
    onpointermove: (/** @type {MouseEvent} */ event) => aiming.hover?.(spotUnder(event)),
    onpointerleave: () => aiming.hover?.(null),
  };

  const named = pieces(scene, ground.scale).map((piece) => ({ ...piece, ...ground.toPicture(piece.spot) }));
  const labels = placeLabels(named, WIDTH, HEIGHT);
  const tokens = named.map(({ key, name, spot, look, shape, x, y }, place) => {
    const words = `${name} at ${Math.round(spot.x)}, ${Math.round(spot.y)}`;
    const label = labels[place];
    return h(
      "g.token",
      { key, class: look, style: { translate: `${x}px ${y}px` }, role: "img", "aria-label": words },
      h("title", null, words),
      label?.leader && h("line.leader", { x2: label.leader.x, y2: label.leader.y }),
      shape,
      label && h("text", { x: label.x, y: label.y, "text-anchor": label.anchor }, name),
    );
  });
  const actor = scene.actors.find(({ id }) => id === fight.awaiting);
  return h(
    "svg.map",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, class: handlers && "aiming", role: "group", "aria-label": "Map", ...handlers },
    h("text.scale", { x: WIDTH - 5, y: HEIGHT - 5 }, `${Math.round(WIDTH / ground.scale)} across`),
    aiming && aimShapes(aiming, actor, ground),
    tokens,
  );
}
