// The server's latest state, the little that the whole page shares beside it, and when to draw again.

/** How long a message stays that is no error. */
const NEWS_MS = 10_000;

export const store = {
  /** @type {State | null} */
  state: null,
  isConnected: true,
  /** How many commands are on their way. */
  pending: 0,
  /** @type {{ text: string, isError: boolean, loads?: number, isAboutTyping?: boolean } | null} */
  message: null,
};

let draw = () => {};
let isDrawDue = false;
/** @type {(() => void)[]} */
const afterwards = [];

/** @param {() => void} drawPage */
export function drawWith(drawPage) {
  draw = drawPage;
}

/** @param {() => void} [then] runs once the page shows the change */
export function redraw(then) {
  if (then) afterwards.push(then);
  if (isDrawDue) return;
  isDrawDue = true;
  requestAnimationFrame(() => {
    isDrawDue = false;
    draw();
    afterwards.splice(0).forEach((run) => run());
  });
}

/** @param {string} selector of the element that has the focus after the next draw */
export function focusNext(selector) {
  redraw(() => /** @type {HTMLElement | null} */ (document.querySelector(selector))?.focus());
}

/** @param {State} state it may have been overtaken on its way */
export function receive(state) {
  if (state.version > (store.state?.version ?? 0)) store.state = state;
  // An error was about the files as they then were.
  if (store.message?.isError && store.message.loads !== store.state?.loads) store.message = null;
  redraw();
}

/**
 * @param {string} text
 * @param {boolean} [isError]
 */
export function tell(text, isError = false) {
  const message = { text, isError, loads: store.state?.loads };
  store.message = message;
  redraw();
  if (isError) return;
  setTimeout(() => {
    if (store.message === message) store.message = null;
    redraw();
  }, NEWS_MS);
}

/**
 * Says that a typed value was not taken. The click that ended the typing may be a command, which must not clear this.
 * @param {string} text
 */
export function refuseTyping(text) {
  store.message = { text, isError: true, loads: store.state?.loads, isAboutTyping: true };
  redraw();
}

/** Clears the outcome of the last command, as another begins. */
export function clearMessage() {
  if (store.message?.isAboutTyping) store.message.isAboutTyping = false;
  else store.message = null;
}

/**
 * A setting that outlasts a reload of the page.
 * @param {string} name
 * @param {string} initial
 * @param {boolean} [outlastsTab] it is the user's work, and is kept for as long as the studio has this address
 */
export function setting(name, initial, outlastsTab = false) {
  const storage = () => (outlastsTab ? localStorage : sessionStorage);
  const key = `${location.pathname} ${name}`;
  let value = initial;
  try {
    value = storage().getItem(key) ?? initial;
  } catch {
    // A browser may forbid storage.
  }
  return {
    get: () => value,
    /** @param {string} next */
    set(next) {
      value = next;
      redraw();
      try {
        storage().setItem(key, next);
      } catch {
        // As above.
      }
    },
  };
}

export const tab = setting("tab", "play");
