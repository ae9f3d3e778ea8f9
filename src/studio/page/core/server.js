// Requests to the server. Addresses are relative, so each carries the token of the page's own.

import { resetFields } from "./dom.js";
import { receive, redraw, store, tell } from "./store.js";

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

/** Keeps the state current. A hidden tab stops asking, because a browser has few connections for all its tabs. */
export async function follow() {
  for (;;) {
    const hidden = new AbortController();
    document.onvisibilitychange = () => hidden.abort();
    if (document.hidden) {
      await new Promise((shown) => (document.onvisibilitychange = shown));
      continue;
    }
    const reply = await post("state", { after: store.isConnected ? store.state?.version : null }, hidden.signal);
    if (hidden.signal.aborted) continue;
    store.isConnected = !reply.error;
    if (store.isConnected) {
      receive(reply);
    } else {
      redraw();
      await new Promise((done) => setTimeout(done, RETRY_MS));
    }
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
  store.message = null;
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
