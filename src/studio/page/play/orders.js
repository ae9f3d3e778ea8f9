// The menu of the awaited hero's legal orders: first what, then at whom or where.

import { h } from "../core/dom.js";
import { act } from "../core/server.js";
import { focusNext, redraw, setting, store } from "../core/store.js";
import { button, capitalised, labelled, numberInput, panel, prose } from "../core/widgets.js";
import { arrowPad, enter, signs } from "./arrow_pad.js";
import { playOn, title } from "./playback.js";

/** The keys of a listed order that only describe it. */
const DETAILS = ["kind", "name", "cost", "targets"];
const FIRST_CHOICE = ".orders .choices button";
/** A longer menu is split by kind. */
const MAX_UNSPLIT = 12;

const openKind = setting("kind", "");

/**
 * What has been chosen so far, at one moment of one fight.
 * @type {{ moment: string, order: Fields | null, hint: Hint | null, isFromPad: boolean }}
 */
let draft = { moment: "", order: null, hint: null, isFromPad: false };

/** @param {Fields} order */
function withoutDetails(order) {
  return Object.fromEntries(Object.entries(order).filter(([key]) => !DETAILS.includes(key)));
}

/** @param {Fields} order */
function takesPoint(order) {
  return typeof order.x === "number" && typeof order.y === "number";
}

/** @param {Fields} order */
function nameOf(order) {
  return capitalised(String(order.name));
}

/** @param {Fields} command */
async function send(command) {
  // A second click would give the next hero an order that nobody has seen.
  if (store.pending > 0) return;
  const { isFromPad } = draft;
  await playOn(command);
  focusNext(isFromPad && store.state?.fight?.awaiting ? ".orders .pad" : FIRST_CHOICE);
}

/** @param {Fields} order */
function give(order) {
  send({ op: "order", action: withoutDetails(order) });
}

/**
 * @param {Fields | null} order
 * @param {boolean} [isFromPad]
 */
function choose(order, isFromPad = false) {
  draft.isFromPad = isFromPad;
  if (order && !takesPoint(order) && !(order.targets?.length > 1)) {
    give({ ...order, target: order.targets?.[0] });
  } else {
    draft.order = order && { ...order };
    focusNext(FIRST_CHOICE);
  }
}

/** The order that a click on the map would aim, if there is one. */
export function aiming() {
  const { order } = draft;
  return order && takesPoint(order)
    ? { point: order, pick: (/** @type {number} */ x, /** @type {number} */ y) => give({ ...order, x, y }) }
    : null;
}

/**
 * @param {Fields} order
 * @param {Actor[]} actors
 */
function aim(order, actors) {
  /** @param {string} axis */
  function coordinate(axis) {
    /** @param {number | null} value */
    function set(value) {
      order[axis] = value ?? 0;
      redraw();
    }
    return labelled(axis, numberInput(Math.round(order[axis]), set, { step: "any" }));
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key === "Escape") choose(null);
  }

  const named = (/** @type {string} */ id) => title(actors.find((actor) => actor.id === id) ?? { id, name: id });
  const choices = takesPoint(order)
    ? [coordinate("x"), coordinate("y"), button("Go there", () => give(order), { class: "primary" })]
    : order.targets.map((/** @type {string} */ target) => button(named(target), () => give({ ...order, target })));
  const question = takesPoint(order) ? "click the map, or type a point." : "choose a target.";
  return h(
    "div.menu",
    { key: "aim", onkeydown },
    h("p", null, h("b", null, nameOf(order)), `: ${question}`),
    h(
      "div.choices",
      null,
      choices,
      button("Back", () => choose(null), { class: "quiet" }),
    ),
  );
}

/**
 * The orders to show, and the buttons that show the others. An order that is alone of its kind is always shown.
 * @param {Fields[]} orders
 */
function split(orders) {
  const isCommon = (/** @type {string} */ kind) => orders.filter((order) => order.kind === kind).length > 1;
  const kinds = [...new Set(orders.map(({ kind }) => String(kind)))].filter(isCommon);
  if (orders.length <= MAX_UNSPLIT || kinds.length < 2) return { shown: orders, tabs: null };
  const open = kinds.includes(openKind.get()) ? openKind.get() : kinds[0];
  const tabs = kinds.map((kind) =>
    button(capitalised(kind), () => openKind.set(kind), { "aria-pressed": kind === open }),
  );
  return {
    shown: [...orders.filter(({ kind }) => !isCommon(kind)), ...orders.filter(({ kind }) => kind === open)],
    tabs: h("div.joined", { role: "group", "aria-label": "Kind of order" }, tabs),
  };
}

/** @param {Fields[]} orders */
function menu(orders) {
  const entry = (/** @type {Fields} */ order) => {
    const detail = [order.arts && signs(order.arts), order.cost && `costs ${order.cost}`].filter(Boolean).join(" ");
    return button([h("span", null, nameOf(order)), detail && h("small", null, detail)], () => choose(order), {
      title: nameOf(order),
    });
  };
  return h(
    "div.menu",
    { key: "menu" },
    h("div.choices", { role: "group", "aria-label": "Legal orders" }, orders.map(entry)),
  );
}

async function askForHint() {
  const own = draft;
  own.hint = /** @type {Reply<{ hint: Hint }>} */ (await act({ op: "hint" })).answer?.hint ?? null;
  focusNext(".orders .hint button");
}

/** @param {Hint} hint */
function advice({ action, name, rule }) {
  const words = h(
    "span",
    null,
    "The expert would give ",
    h("b", null, name),
    ". ",
    prose(rule ? `Its rule: ${rule}` : "So would auto-play."),
  );
  return h(
    "div.hint",
    { role: "status" },
    words,
    button("Give it", () => give(action)),
  );
}

/**
 * @param {State} state
 * @param {Fight} fight
 */
export function orders(state, fight) {
  const moment = [state.openings, fight.log.length, fight.awaiting].join();
  if (draft.moment !== moment) {
    draft = { moment, order: null, hint: null, isFromPad: false };
    enter("");
  }
  const hero = fight.status.actors.find((actor) => actor.id === fight.awaiting);
  if (!hero) {
    const words = fight.outcome
      ? "The fight is over. Drag the timeline to go back and play on from there."
      : "Nobody awaits an order.";
    const next = !fight.outcome && button("Play to the next order", () => send({ op: "next" }), { class: "primary" });
    return panel("Orders", null, h("div.menu", null, h("p.soft", null, words), h("div.choices", null, next)), {
      class: "orders",
    });
  }
  const { shown, tabs } = split(fight.orders);
  const heading = [
    h("span", null, `for ${title(hero)}`),
    !draft.order && tabs,
    h("span.spacer"),
    button("Hint", askForHint),
  ];
  const pad = fight.orders.some((order) => "arts" in order) && arrowPad((order) => choose(order, true));
  const body = h("div.body", null, draft.order ? aim(draft.order, fight.status.actors) : menu(shown), pad);
  return panel("Orders", heading, [draft.hint && advice(draft.hint), body], { class: "orders" });
}
