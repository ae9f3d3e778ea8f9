// The menu of the awaited hero's orders: first what, then at whom or where.

import { h } from "../core/dom.js";
import { focusNext, redraw, setting } from "../core/store.js";
import {
  button,
  capitalised,
  labelled,
  numberInput,
  panel,
  prose,
  singleClickButton,
  working,
} from "../core/widgets.js";
import { arrowPad, signs } from "./arrow_pad.js";
import { askForHint, give, send } from "./draft.js";
import { skip, title } from "./playback.js";

/** @typedef {import("./draft.js").Draft} Draft */

const TAB_STOP = '.orders .choices [tabindex="0"]';
/** A longer menu is split by kind. */
const MAX_UNSPLIT = 12;
/** About how many letters fill the panel in a small window, beside the arrow pad and without it. */
const PAGE_LETTERS = { withPad: 420, alone: 700 };
/** A button's edges, in letters. */
const BUTTON_LETTERS = 3;
/** Stands in the place of a kind, for the orders that cannot be given now. */
const UNAVAILABLE = "not now";

const openKind = setting("kind", "");
let wasLastOrderFromPad = false;

/** Puts the focus where the next order is given, or else on what the panel shows in place of a menu. */
export function focusOrders() {
  const pad = wasLastOrderFromPad ? document.querySelector(".orders .pad") : null;
  const stop = pad ?? document.querySelector(`${TAB_STOP}, .orders .resting`);
  if (stop instanceof HTMLElement) stop.focus();
}

/** @param {MenuEntry} entry */
function takesPoint({ order, details }) {
  return details.area?.takes_point || (typeof order.x === "number" && typeof order.y === "number");
}

/** @param {Fields} order */
function nameOf(order) {
  return capitalised(String(order.name));
}

/**
 * What stands beside an order's name: its arrows, its cost and its count.
 * @param {MenuEntry} entry
 */
function detailOf({ order, details }) {
  const count = details.count !== null && `×${details.count}`;
  return [order.arts && signs(order.arts), details.cost, count].filter(Boolean).join(" ");
}

/** @param {MenuEntry[]} entries */
function hasPad(entries) {
  return entries.some(({ order }) => "arts" in order);
}

/**
 * @param {Actor | undefined} actor
 * @returns {Spot}
 */
function spotOf(actor) {
  const [x, y] = actor?.place ?? [0, 0];
  return { x: Math.round(x), y: Math.round(y) };
}

/**
 * Gives the order, or asks for its aim if there is a choice.
 * @param {Draft} draft
 * @param {MenuEntry} entry
 * @param {Actor} hero
 */
function choose(draft, entry, hero) {
  const { order } = entry;
  if (draft.isSent) return;
  if (!takesPoint(entry) && !(order.targets?.length > 1)) {
    give(draft, { ...order, target: order.targets?.[0] });
    return;
  }
  const point = typeof order.x === "number" ? { x: order.x, y: order.y } : spotOf(hero);
  Object.assign(draft, { entry, point, preview: null, tabStop: 0 });
  focusNext(TAB_STOP);
}

/** @param {Draft} draft */
function goBack(draft) {
  Object.assign(draft, { entry: null, point: null, preview: null, tabStop: 0 });
  focusNext(TAB_STOP);
}

/**
 * What the map shows of the order being chosen, and what a click on the map does.
 * @param {Draft} draft
 * @returns {import("./map.js").Aiming | null}
 */
export function aiming(draft) {
  const { entry, point, preview } = draft;
  if (!entry || !point || !takesPoint(entry)) return preview;
  const { area } = entry.details;
  return {
    area,
    point: preview?.point ?? point,
    pick: (spot) => give(draft, { ...entry.order, ...spot }),
    hover(spot) {
      draft.preview = spot && { area, point: spot };
      redraw();
    },
  };
}

/**
 * @typedef {object} Choosable
 * @property {Child} text
 * @property {() => void} action
 * @property {Draft["preview"]} [preview]
 * @property {Fields} [props]
 */

/**
 * Buttons that are one stop for Tab. The arrow keys move among them.
 * @param {Draft} draft
 * @param {string} name
 * @param {Choosable[]} list
 */
function choices(draft, name, list) {
  /** @param {any} event */
  function onkeydown(event) {
    // A key that is held down would go on to order the next hero.
    if (event.repeat && event.key === "Enter") event.preventDefault();
    const buttons = [...event.currentTarget.children];
    const here = buttons.indexOf(event.target);
    const moves = { ArrowLeft: here - 1, ArrowUp: here - 1, ArrowRight: here + 1, ArrowDown: here + 1 };
    const wanted = { ...moves, Home: 0, End: -1 }[String(event.key)];
    if (wanted === undefined) return;
    buttons.at(wanted % buttons.length).focus();
    event.preventDefault();
  }

  /** @param {Draft["preview"]} preview */
  function show(preview) {
    if (draft.preview === preview) return;
    draft.preview = preview;
    redraw();
  }

  const tabStop = Math.min(draft.tabStop, list.length - 1);
  const buttons = list.map(({ text, action, preview = null, props }, place) =>
    singleClickButton(text, action, {
      ...props,
      tabindex: place === tabStop ? 0 : -1,
      onpointerenter: () => show(preview),
      onpointerleave: () => show(null),
      onblur: () => show(null),
      onfocus() {
        draft.tabStop = place;
        draft.preview = preview;
        redraw();
      },
    }),
  );
  return h("div.choices", { role: "toolbar", "aria-label": name, onkeydown }, buttons);
}

/**
 * @param {Draft} draft
 * @param {Fields} order
 * @param {Spot} point
 */
function pointFields(draft, order, point) {
  /** @param {"x" | "y"} axis */
  function coordinate(axis) {
    /** @param {number | null} value */
    function set(value) {
      point[axis] = value ?? 0;
      redraw();
    }
    return labelled(axis, numberInput(Math.round(point[axis]), set, { step: "any" }));
  }
  const confirm = singleClickButton("At this point", () => give(draft, { ...order, ...point }), { class: "primary" });
  return h("div.row-of", null, coordinate("x"), coordinate("y"), confirm);
}

/**
 * @param {Draft} draft
 * @param {MenuEntry} entry
 * @param {Actor[]} actors
 */
function aim(draft, entry, actors) {
  const { order, details } = entry;

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key === "Escape") goBack(draft);
  }

  /**
   * @param {string} target
   * @returns {Choosable}
   */
  function atTarget(target) {
    const actor = actors.find(({ id }) => id === target);
    return {
      text: title(actor ?? { id: target, name: target }),
      action: () => give(draft, { ...order, target }),
      preview: details.area && { area: details.area, point: spotOf(actor) },
    };
  }

  const targets = (order.targets ?? []).map(atTarget);
  const back = { text: "Back", action: () => goBack(draft), props: { class: "quiet" } };
  const point = takesPoint(entry) && draft.point;
  const pointQuestion = `click the map, ${targets.length > 0 ? "choose a target, " : ""}or type a point.`;
  const question = h("p", null, h("b", null, nameOf(order)), `: ${point ? pointQuestion : "choose a target."}`);
  return h(
    "div.menu",
    { key: `aim ${draft.moment}`, onkeydown },
    h("div.row-of", null, question, point && pointFields(draft, order, point)),
    choices(draft, "Targets", [...targets, back]),
  );
}

/**
 * @param {MenuEntry[]} entries
 * @param {number} room how many letters a page holds
 * @returns {MenuEntry[][]}
 */
function paginate(entries, room) {
  /** @type {MenuEntry[][]} */
  const pages = [[]];
  let used = 0;
  for (const entry of entries) {
    const letters = nameOf(entry.order).length + detailOf(entry).length + BUTTON_LETTERS;
    if (used > 0 && used + letters > room) {
      pages.push([]);
      used = 0;
    }
    pages[pages.length - 1].push(entry);
    used += letters;
  }
  return pages;
}

/**
 * The entries to show, and the buttons that show the others. An order that is alone of its kind is shown with each kind.
 * @param {Draft} draft
 * @param {MenuEntry[]} entries
 */
function split(draft, entries) {
  const legal = entries.filter(({ order }) => !order.reason);
  const unavailable = entries.filter(({ order }) => order.reason);
  const ofKind = (/** @type {string} */ kind) => legal.filter(({ order }) => order.kind === kind);
  const kinds = [...new Set(legal.map(({ order }) => String(order.kind)))].filter((kind) => ofKind(kind).length > 1);
  const loners = legal.filter(({ order }) => !kinds.includes(order.kind));

  /** @type {Map<string, MenuEntry[]>} */
  const pages = new Map();
  const room = hasPad(entries) ? PAGE_LETTERS.withPad : PAGE_LETTERS.alone;
  const isSplit = legal.length > MAX_UNSPLIT && kinds.length > 1;
  for (const kind of isSplit ? kinds : ["ready"]) {
    const parts = paginate(isSplit ? [...loners, ...ofKind(kind)] : legal, room);
    for (const [place, part] of parts.entries()) pages.set(place === 0 ? kind : `${kind} ${place + 1}`, part);
  }
  if (unavailable.length > 0) pages.set(UNAVAILABLE, unavailable);

  const names = [...pages.keys()];
  const wanted = draft.showsUnavailable ? UNAVAILABLE : openKind.get();
  const open = names.includes(wanted) ? wanted : names[0];

  /** @param {string} name */
  function turnTo(name) {
    draft.showsUnavailable = name === UNAVAILABLE;
    if (!draft.showsUnavailable) openKind.set(name);
    redraw();
  }

  const tabs = names.map((name) => button(capitalised(name), () => turnTo(name), { "aria-pressed": name === open }));
  return {
    shown: pages.get(open) ?? [],
    isLegal: open !== UNAVAILABLE,
    tabs: tabs.length > 1 && h("div.joined", { role: "group", "aria-label": "Kind of order" }, tabs),
  };
}

/**
 * @param {Draft} draft
 * @param {MenuEntry[]} entries
 * @param {Actor} hero
 */
function menu(draft, entries, hero) {
  /**
   * @param {MenuEntry} entry
   * @returns {Choosable}
   */
  function choosable(entry) {
    const { order, details } = entry;
    const detail = detailOf(entry);
    function action() {
      wasLastOrderFromPad = false;
      choose(draft, entry, hero);
    }
    return {
      text: [h("span", null, nameOf(order)), detail && [" ", h("small", null, detail)]],
      action,
      preview: details.area && !takesPoint(entry) ? { area: details.area, point: spotOf(hero) } : null,
      props: { title: details.note ?? nameOf(order) },
    };
  }
  return h("div.menu", { key: `menu ${draft.moment}` }, choices(draft, "Legal orders", entries.map(choosable)));
}

/** @param {MenuEntry[]} entries */
function reasons(entries) {
  const rows = entries.map(({ order }) =>
    h("li", null, h("b", null, nameOf(order)), order.arts && ` ${signs(order.arts)}`, ": ", prose(order.reason)),
  );
  const props = { key: "reasons", tabindex: 0, "aria-label": "Orders that cannot be given now" };
  return h("ul.menu.unavailable.resting", props, rows);
}

/** @param {Draft} draft */
function advice(draft) {
  if (!draft.hint) return null;
  const { action, name, rule } = draft.hint;
  const words = h(
    "span",
    null,
    "The expert would give ",
    h("b", null, name),
    ". ",
    prose(rule ? `Its rule: ${rule}` : "So would auto-play."),
  );
  const accept = singleClickButton("Give it", () => give(draft, action));
  return h("div.hint", { role: "status" }, words, accept);
}

/**
 * The panel while nobody can be given an order.
 * @param {Draft} draft
 * @param {Fight} fight
 * @param {import("./playback.js").Scene} scene
 */
function withoutMenu(draft, fight, scene) {
  const body = (/** @type {string} */ key, /** @type {Child[]} */ ...children) =>
    panel("Orders", null, h("div.menu", { key }, children), { class: "orders" });
  if (scene.isPlaying) {
    const words = h("p.soft", null, `Round ${Math.max(scene.round, 1)} is playing.`);
    return body("playing", h("div.row-of", null, words, singleClickButton("Skip", skip, { class: "resting" })));
  }
  if (fight.outcome) {
    const words = "The fight is over. Drag the timeline to go back and play on from there.";
    return body("over", h("p.soft.resting", { tabindex: -1 }, words));
  }
  const next = {
    text: "Play to the next order",
    action: () => send(draft, { op: "next" }),
    props: { class: "primary" },
  };
  return body("idle", h("p.soft", null, "Nobody awaits an order."), choices(draft, "Play on", [next]));
}

/**
 * @param {Draft} draft
 * @param {Fight} fight
 * @param {import("./playback.js").Scene} scene
 */
export function orders(draft, fight, scene) {
  const hero = fight.status.actors.find((actor) => actor.id === fight.awaiting);
  if (!hero || scene.isPlaying) return withoutMenu(draft, fight, scene);

  /** @param {MenuEntry} entry */
  const strike = (entry) => {
    wasLastOrderFromPad = true;
    choose(draft, entry, hero);
  };

  const { shown, isLegal, tabs } = split(draft, fight.menu);
  const heading = [
    h("span", null, `for ${title(hero)}`),
    !draft.entry && tabs,
    h("span.spacer"),
    draft.isSearching && working("Searching"),
    button("Hint", () => askForHint(draft)),
  ];
  const pad = hasPad(fight.menu) && arrowPad(draft, strike);
  const list = isLegal ? menu(draft, shown, hero) : reasons(shown);
  const chooser = draft.entry ? aim(draft, draft.entry, fight.status.actors) : list;
  const body = h("div.body", { "aria-busy": draft.isSent }, chooser, pad);
  return panel("Orders", heading, [advice(draft), body], { class: "orders" });
}
