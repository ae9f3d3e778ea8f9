// Requests to the server. Addresses are relative, so each carries the token of the page's own.

import { resetFields } from "./dom.js";
import { clearMessage, receive, redraw, store, tell } from "./store.js";

const RETRY_MS = 1000;

/**
 * @param {string} path
 * @param {unknown} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>} with an `error` if it was refused or did not arrive
 */
export async function post(path, body, signal) {
  try {
    const response = await fetch(path, { method: "POST", body: JSON.stringify(body), signal });
    if (response.ok) return await response.json();
    const text = await response.text();
    return { error: { brief: text, text } };
  } catch {
    const text = "The studio's server did not answer.";
    return { error: { brief: text, text } };
  }
}

/** Carries the state from the window that asks for it to the other windows of this studio. */
const windows = new BroadcastChannel(`state of ${location.pathname}`);

/** @param {State & { error?: Fault }} reply */
function learn(reply) {
  store.isConnected = !reply.error;
  if (store.isConnected) receive(reply);
  else redraw();
}

/**
 * Asks for each new state, and tells every window of it.
 * @param {AbortSignal} signal
 */
async function followForAll(signal) {
  let after = null;
  while (!signal.aborted) {
    const reply = await post("state", { after }, signal);
    if (signal.aborted) return;
    learn(reply);
    windows.postMessage(reply);
    after = reply.version ?? null;
    if (reply.error) await new Promise((done) => setTimeout(done, RETRY_MS));
  }
}

/** Keeps the state current. Only one visible window waits on the server, because a browser has six connections for all. */
export async function follow() {
  windows.onmessage = ({ data }) => learn(data);
  for (;;) {
    if (document.hidden) {
      await new Promise((shown) => (document.onvisibilitychange = shown));
      continue;
    }
    const hidden = new AbortController();
    const { signal } = hidden;
    document.onvisibilitychange = () => hidden.abort();
    learn(await post("state", {}));
    // A browser that forbids storage refuses locks too, and there each window asks for itself.
    await navigator.locks
      .request(windows.name, { signal }, () => followForAll(signal))
      .catch(() => followForAll(signal));
  }
}

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
/** The version that the user has seen, or that this tab's own commands have made of it since. */
let seen = 0;

/**
 * Sends a command after those before it.
 * @template T
 * @param {Fields | (() => Fields)} command
 * @returns {Promise<Reply<T>>}
 */
export function ask(command) {
  if (store.pending === 0) seen = store.state?.version ?? 0;
  store.pending += 1;
  redraw();
  const sent = queue.then(async () => {
    /** @type {Reply<T>} */
    const reply = await post("act", { seen, command: typeof command === "function" ? command() : command });
    store.pending -= 1;
    if (reply.state) receive(reply.state);
    if (reply.state?.version === seen + 1) seen += 1;
    redraw();
    return reply;
  });
  queue = sent;
  return sent;
}

/**
 * As `ask`, and shows a refusal.
 * @template T
 * @param {Fields | (() => Fields)} command
 * @returns {Promise<Reply<T>>}
 */
export async function act(command) {
  clearMessage();
  /** @type {Reply<T>} */
  const reply = await ask(command);
  if (reply.error) {
    resetFields();
    tell(reply.error.text, true);
  }
  return reply;
}

/** Ends the command in hand. */
export function stop() {
  post("stop", {});
}
