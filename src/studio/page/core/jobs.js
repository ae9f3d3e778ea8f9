// Long work on the server. Views say what they want as they draw, and whatever is no longer wanted is stopped.

import { post } from "./server.js";
import { redraw, store } from "./store.js";

const MAX_KEPT = 2000;

/**
 * A lane runs one job at a time for all tabs, in the order wanted. That leaves connections free for orders.
 * @typedef {"sim" | "search" | "tests" | "look"} Lane
 * @typedef {{ key: string, lane: Lane, request: Fields }} Job
 */

/** @type {Job[]} */
let wanted = [];
/** @type {Map<Lane, { key: string, control: AbortController }>} */
const running = new Map();
/** @type {Map<string, Reply<any>>} */
const finished = new Map();
/** @type {Map<string, any>} */
const lastAnswers = new Map();

/**
 * A job's result under the pack as it now is, once there is one.
 * @param {Lane} lane
 * @param {Fields} request
 * @param {number} [epoch] whatever else the result depends on
 * @returns {Reply<any> | undefined}
 */
export function want(lane, request, epoch) {
  const key = JSON.stringify([store.state?.loads, epoch, request]);
  if (!finished.has(key)) wanted.push({ key, lane, request });
  return finished.get(key);
}

/**
 * @template T
 * @typedef {{ answer?: T, error?: Fault, isFresh: boolean }} Result
 */

/**
 * Until `reply` has come, gives the last answer that `slot` had, so that the page does not blink.
 * @param {string} slot
 * @param {Reply<any> | undefined} reply
 * @returns {Result<any>}
 */
export function orLast(slot, reply) {
  if (reply) lastAnswers.set(slot, reply.answer);
  return { answer: lastAnswers.get(slot), error: reply?.error, isFresh: reply !== undefined };
}

/** @param {Job} job */
async function run({ key, lane, request }) {
  const control = new AbortController();
  const { signal } = control;
  running.set(lane, { key, control });
  const reply = await navigator.locks.request(lane, { signal }, () => post("job", request, signal)).catch(() => null);
  if (signal.aborted) return;
  running.delete(lane);
  finished.set(key, reply ?? (await post("job", request)));
  for (const oldest of [...finished.keys()].slice(0, -MAX_KEPT)) finished.delete(oldest);
  redraw();
}

/** Starts and stops jobs to match the draw that has just ended. */
export function runWanted() {
  const jobs = store.isConnected ? wanted : [];
  wanted = [];
  for (const [lane, { key, control }] of running) {
    if (jobs.find((job) => job.lane === lane)?.key === key) continue;
    control.abort();
    running.delete(lane);
  }
  for (const job of jobs) if (!running.has(job.lane)) run(job);
}
