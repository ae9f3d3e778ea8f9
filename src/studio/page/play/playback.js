// Showing a fight's new events one after another, and how things stood at each.

import { act } from "../core/server.js";
import { redraw, setting, store } from "../core/store.js";

/** What each speed multiplies a pause by. */
export const SPEEDS = { slow: 2, normal: 1, fast: 0.3, instant: 0 };
/** @type {Record<string, number>} */
const PAUSE_MS = { action: 350, damage: 450, heal: 450, miss: 450, banner: 700, phase: 700, enrage: 700, flash: 300 };
const OTHER_PAUSE_MS = 80;
const FRAME_MS = 1000 / 60;
/** The kinds of event whose words take the banner's place. */
const BANNER_KINDS = ["banner", "wave", "end"];

export const speed = setting("speed", "normal");

/**
 * The events from `first` on are the last command's. `shown` is Infinity once they all are. `before` is how things
 * stood at `first`, for what no event tells.
 * @type {{ openings: number, first: number, shown: number, before: Status | null } | null}
 */
let playback = null;
let timer = 0;
/** The last opening that has been drawn. */
let drawnOpening = 0;
/** When the banner that stands may give way to the next. */
let bannerFreeAt = 0;

/** @param {State} state */
function current(state) {
  return playback?.openings === state.openings ? playback : null;
}

export function skip() {
  clearTimeout(timer);
  playback = null;
  bannerFreeAt = 0;
  redraw();
}

function advance() {
  const log = store.state?.fight?.log ?? [];
  const factor = SPEEDS[/** @type {keyof typeof SPEEDS} */ (speed.get())] ?? 1;
  redraw();
  while (playback && playback.shown < log.length - 1) {
    const { event, text } = log[playback.shown];
    if (BANNER_KINDS.includes(event.event) || event.banner) {
      const wait = bannerFreeAt - performance.now();
      if (wait > 0) {
        timer = setTimeout(advance, wait);
        return;
      }
      bannerFreeAt = performance.now() + (event.frames ?? 0) * FRAME_MS * factor;
    }
    playback.shown++;
    if (text !== null && factor > 0) {
      timer = setTimeout(advance, (PAUSE_MS[event.event] ?? OTHER_PAUSE_MS) * factor);
      return;
    }
  }
  if (playback) playback.shown = Infinity;
}

/**
 * Sends a command that plays on, and shows what happens at the chosen speed.
 * @param {Fields} command
 */
export async function playOn(command) {
  const first = store.state?.fight?.log.length ?? 0;
  skip();
  const before = store.state?.fight?.status ?? null;
  const own = (playback = { openings: store.state?.openings ?? 0, first, shown: first, before });
  await act(command);
  if (playback === own) advance();
}

/**
 * A fight that arrives played to its end, such as a finding, is shown from its beginning.
 * @param {State} state
 * @param {Line[]} log
 */
function playBackIfNew({ openings, origin }, log) {
  if (openings === drawnOpening) return;
  drawnOpening = openings;
  if (!origin?.plays_back_from) return;
  skip();
  // No card can be drawn before the first `hud` events have said who is there.
  const shown = log.findIndex(({ event }) => event.event === "hud" && event.seats) + 1;
  playback = { openings, first: 0, shown, before: origin.plays_back_from };
  advance();
}

/**
 * The actors after the first `shown` lines, from the `hud` events and the HP and MP that other events report.
 * @param {Line[]} log
 * @param {number} shown
 * @param {Status | null} before
 * @returns {Actor[]}
 */
function actorsAfter(log, shown, before) {
  /** @type {Map<string, any>} */
  const actors = new Map();
  /** @type {string[]} */
  let seats = [];
  for (const { event } of log.slice(0, shown)) {
    if (event.event === "hud" && event.actor) {
      const cooldowns = before?.actors.find(({ id }) => id === event.actor)?.cooldowns ?? [];
      actors.set(event.actor, { id: event.actor, cooldowns, ...actors.get(event.actor), ...event });
    } else if (event.event === "hud") {
      seats = event.seats ?? seats;
    } else if (["arrive", "damage", "heal", "revive"].includes(event.event) && actors.has(event.actor)) {
      Object.assign(actors.get(event.actor), { hp: event.hp, alive: event.hp > 0 });
    } else if (event.event === "set" && ["hp", "mp"].includes(event.stat) && actors.has(event.actor)) {
      actors.get(event.actor)[event.stat] = event.value;
    }
  }
  // An actor walks before its turn, but the `hud` event that says where to comes after the turn.
  const coming = log.slice(shown);
  const nextAction = coming.findIndex(({ event }) => event.event === "action");
  const restOfTurn = nextAction < 0 ? coming : coming.slice(0, nextAction);
  for (const [id, actor] of actors) {
    const move = restOfTurn.find(({ event }) => event.event === "hud" && event.actor === id && event.place);
    actor.place = move?.event.place ?? actor.place;
  }
  return seats.flatMap((id) => actors.get(id) ?? []);
}

/**
 * The fight as far as it has been shown.
 * @typedef {object} Scene
 * @property {Line[]} lines
 * @property {number} round
 * @property {Actor[]} actors
 * @property {Status["bag"]} bag
 * @property {MapMark[]} marks
 * @property {number} firstNew the number of the first event that is animated
 * @property {boolean} isPlaying
 */

/**
 * @param {State} state
 * @param {Fight} fight
 * @returns {Scene}
 */
export function scene(state, { log, status, round }) {
  playBackIfNew(state, log);
  const { first = Infinity, shown = Infinity, before = null } = current(state) ?? {};
  if (shown >= log.length) {
    const { actors, bag, map } = status;
    return { lines: log, round, actors, bag, marks: map.marks, firstNew: first, isPlaying: false };
  }
  const lines = log.slice(0, shown);
  return {
    lines,
    round: lines.at(-1)?.event.round ?? 0,
    actors: actorsAfter(log, shown, before),
    bag: lines.findLast(({ event }) => event.event === "hud" && event.bag)?.event.bag ?? [],
    marks: before?.map.marks ?? [],
    firstNew: first,
    isPlaying: true,
  };
}

/**
 * An actor's name, with its number if others share its key.
 * @param {{ id: string, name: string }} actor
 */
export function title({ id, name }) {
  return [name, id.match(/#\d+$/)].filter(Boolean).join(" ");
}
