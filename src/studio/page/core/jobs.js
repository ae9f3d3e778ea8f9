// Long work on the server. Views say what they want as they draw, and whatever is no longer wanted is stopped.

import { redraw, store } from "./store.js";

const MAX_KEPT = 2000;
const NO_ANSWER = "The studio's server did not answer.";
/** @type {Reply<any>} */
const UNANSWERED = { error: { brief: NO_ANSWER, text: NO_ANSWER } };

/**
 * A lane runs one job at a time for all windows, in the order wanted. A browser has six connections for them all: one
 * for each lane, one that follows the state, and one for orders. So a fifth lane would stall orders.
 * @typedef {"sim" | "search" | "tests" | "look"} Lane
 * @typedef {{ key: string, lane: Lane, request: Fields }} Job
 */

/** @type {Job[]} */
let wanted = [];
/** @type {Map<Lane, { key: string, control: AbortController, draft?: any }>} */
const running = new Map();
/** @type {Map<string, Reply<any>>} */
const finished = new Map();
/** @type {Map<string, any>} */
const lastAnswers = new Map();

/**
 * @param {Fields} request
 * @param {number} [epoch]
 */
function keyOf(request, epoch) {
  return JSON.stringify([store.state?.loads, epoch, request]);
}

/**
 * A job's result under the pack as it now is, once there is one. With no server it is an error, so that no view waits.
 * @param {Lane} lane
 * @param {Fields} request
 * @param {number} [epoch] whatever else the result depends on
 * @returns {Reply<any> | undefined}
 */
export function want(lane, request, epoch) {
  const key = keyOf(request, epoch);
  if (finished.has(key)) return finished.get(key);
  if (!store.isConnected) return UNANSWERED;
  wanted.push({ key, lane, request });
  return undefined;
}

/**
 * The answer of a wanted job as it stands, if the job is running and sends drafts.
 * @param {Lane} lane
 * @param {Fields} request
 */
export function draftOf(lane, request) {
  const job = running.get(lane);
  return job?.key === keyOf(request) ? job.draft : undefined;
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

/**
 * The response has a line for each draft, and then the reply.
 * @param {Fields} request
 * @param {AbortSignal} signal
 * @param {(draft: any) => void} onDraft
 * @returns {Promise<Reply<any>>}
 */
async function fetchJob(request, signal, onDraft) {
  const response = await fetch("job", { method: "POST", body: JSON.stringify(request), signal });
  if (!response.ok || !response.body) {
    const text = await response.text();
    return { error: { brief: text, text } };
  }
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (;;) {
    const { value, done } = await reader.read();
    if (done) return JSON.parse(unread);
    const lines = (unread + value).split("\n");
    unread = lines.pop() ?? "";
    for (const line of lines) onDraft(JSON.parse(line).draft);
  }
}

/** @param {Job} job */
async function run({ key, lane, request }) {
  /** @type {{ key: string, control: AbortController, draft?: any }} */
  const job = { key, control: new AbortController() };
  const { signal } = job.control;
  running.set(lane, job);
  let hasBegun = false;
  function begin() {
    hasBegun = true;
    return fetchJob(request, signal, (draft) => {
      job.draft = draft;
      redraw();
    });
  }
  // A browser that forbids storage refuses locks too, and there the job runs without one.
  const locked = navigator.locks.request(lane, { signal }, begin);
  const reply = await locked.catch(() => (hasBegun ? UNANSWERED : begin())).catch(() => UNANSWERED);
  if (signal.aborted) return;
  running.delete(lane);
  finished.set(key, reply);
  for (const oldest of [...finished.keys()].slice(0, -MAX_KEPT)) finished.delete(oldest);
  redraw();
}

/** A job that the server never answered is asked again if the server comes back. */
function forgetUnanswered() {
  for (const [key, reply] of finished) if (reply === UNANSWERED) finished.delete(key);
}

/** Starts and stops jobs to match the draw that has just ended. */
export function runWanted() {
  const jobs = store.isConnected ? wanted : [];
  wanted = [];
  if (!store.isConnected) forgetUnanswered();
  for (const [lane, { key, control }] of running) {
    if (jobs.find((job) => job.lane === lane)?.key === key) continue;
    control.abort();
    running.delete(lane);
  }
  for (const job of jobs) if (!running.has(job.lane)) run(job);
}
