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
 * The events from `first` on are the last command's. `shown` is Infinity once they all are.
 * @type {{ openings: number, first: number, shown: number } | null}
 */
let playback = null;
let timer = 0;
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
  const own = (playback = { openings: store.state?.openings ?? 0, first, shown: first });
  await act(command);
  if (playback === own) advance();
}

/**
 * The actors after `lines`, from the `hud` events and the HP that hits report.
 * @param {Line[]} lines
 * @param {Actor[]} latest
 * @returns {Actor[]}
 */
function actorsAfter(lines, latest) {
  /** @type {Map<string, any>} */
  const actors = new Map(latest.map((actor) => [actor.id, { ...actor }]));
  let seats = latest.map((actor) => actor.id);
  for (const { event } of lines) {
    if (event.event === "hud" && event.actor) {
      actors.set(event.actor, { id: event.actor, cooldowns: [], ...actors.get(event.actor), ...event });
    } else if (event.event === "hud") {
      seats = event.seats ?? seats;
    } else if (["arrive", "damage", "heal", "revive"].includes(event.event) && actors.has(event.actor)) {
      Object.assign(actors.get(event.actor), { hp: event.hp, alive: event.hp > 0 });
    }
  }
  return seats.flatMap((id) => actors.get(id) ?? []);
}

/**
 * The fight as far as it has been shown.
 * @typedef {object} Scene
 * @property {Line[]} lines
 * @property {Actor[]} actors
 * @property {number} firstNew the number of the first event that is animated
 * @property {boolean} isPlaying
 */

/**
 * @param {State} state
 * @param {Fight} fight
 * @returns {Scene}
 */
export function scene(state, { log, status }) {
  const { first = Infinity, shown = Infinity } = current(state) ?? {};
  const isPlaying = shown < log.length;
  const lines = isPlaying ? log.slice(0, shown) : log;
  return { lines, actors: isPlaying ? actorsAfter(lines, status.actors) : status.actors, firstNew: first, isPlaying };
}

/**
 * An actor's name, with its number if others share its key.
 * @param {{ id: string, name: string }} actor
 */
export function title({ id, name }) {
  return [name, id.match(/#\d+$/)].filter(Boolean).join(" ");
}
