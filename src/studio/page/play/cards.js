// One card an actor.

import { h } from "../core/dom.js";
import { store } from "../core/store.js";
import { capitalised } from "../core/widgets.js";
import { title } from "./playback.js";

/**
 * @param {string} name
 * @param {number} value
 * @param {number} most
 */
function gauge(name, value, most) {
  const meter = {
    role: "meter",
    "aria-label": name,
    "aria-valuenow": value,
    "aria-valuemin": 0,
    "aria-valuemax": most,
  };
  const bar = h("span.bar", meter, h("i", { style: { width: `${(100 * value) / (most || 1)}%` } }));
  return h(
    "div.gauge",
    { class: name.toLowerCase() },
    h("span.soft", null, name),
    bar,
    h("span", null, h("b", null, value), h("span.soft", null, ` / ${most}`)),
  );
}

/** @param {string} key */
function statusName(key) {
  const names = store.state?.pack?.status_names ?? {};
  return Object.hasOwn(names, key) ? names[key] : key;
}

/** @param {Actor} actor */
function tags({ charging, order, statuses, labels, cooldowns }) {
  const tag = (/** @type {string} */ look, /** @type {string} */ text) =>
    h("li.pill", { class: look, title: text }, text);
  return [
    charging && tag("bad", `Charging ${charging}`),
    order && tag("good", `✓ ${order}`),
    statuses.map(({ name, left }) => tag("warn", `${statusName(name)}${left === null ? "" : ` · ${left}`}`)),
    labels.map(([key, text]) => tag("", `${key}: ${text}`)),
    cooldowns.map(({ name, left }) => tag("", `Cooldown ${left}: ${name}`)),
  ];
}

/**
 * @param {Fields} event
 * @param {number} number
 */
function floater(event, number) {
  const text = { damage: `−${event.amount}`, heal: `+${event.amount}`, miss: "miss" }[String(event.event)];
  return text ? h("span.floater", { key: number, class: event.event }, text) : [];
}

/**
 * @param {Actor} actor
 * @param {string[]} gear
 * @param {boolean} isActing
 * @param {[Fields, number][]} recent the events of the action being shown, with their numbers
 */
export function card(actor, gear, isActing, recent) {
  const phase =
    actor.phase > 0 &&
    h("span.pill.phase", null, [`Phase ${actor.phase}`, actor.phase_name].filter(Boolean).join(": "));
  const out = !actor.alive && h("span.pill", null, actor.fled ? "Fled" : "Down");
  const pools = actor.pools.map(([name, value]) => h("span.pill.pool", null, `${name.toUpperCase()} ${value}`));
  const floaters = recent
    .filter(([event]) => event.actor === actor.id)
    .map(([event, number]) => floater(event, number));
  return h(
    "article.card",
    {
      key: actor.id,
      class: [actor.side, isActing && "acting", !actor.alive && "out"].filter(Boolean).join(" "),
      "aria-label": title(actor),
    },
    h("header", null, h("h3", null, isActing && "▸ ", title(actor)), out || phase, pools),
    gauge("HP", actor.hp, actor.max_hp),
    actor.max_mp > 0 && gauge("MP", actor.mp, actor.max_mp),
    h("ul.tags", null, tags(actor)),
    gear.length > 0 && h("p.gear", { title: "Gear" }, gear.map(capitalised).join(", ")),
    h("div.floaters", { "aria-hidden": true }, floaters),
  );
}
