// The studio's page. It draws what the server says, and holds no rule of any game.

import { balance } from "./balance/balance.js";
import { h, holdFields, isTyping, patch } from "./core/dom.js";
import { runWanted } from "./core/jobs.js";
import { follow } from "./core/server.js";
import { drawWith, store, tab } from "./core/store.js";
import { edit } from "./edit/edit.js";
import { header, theme } from "./frame/header.js";
import { message, notices } from "./frame/notices.js";
import { setup } from "./frame/setup.js";
import { tests } from "./frame/tests.js";
import { followLog } from "./play/log.js";
import { play } from "./play/play.js";

/** @type {Record<string, (state: State) => Child>} */
const TABS = { play, balance, edit, tests };

drawWith(() => {
  const { state } = store;
  if (store.pending > 0) holdFields();
  // The open tab draws first, so that its jobs are the first to run.
  const content = state?.pack && (TABS[tab.get()] ?? play)(state);
  const main = h("main", { key: tab.get(), class: tab.get(), "data-version": state?.version }, content);
  const page = [state && header(state), state?.pack && setup(state, state.pack), notices(state), main, message()];
  patch(/** @type {Element} */ (document.getElementById("studio")), page);
  document.documentElement.dataset.theme = theme.get();
  document.title = `${state?.pack?.name ?? "Bosswright"} · studio`;
  followLog();
  runWanted();
});
addEventListener("beforeunload", (event) => {
  // The browser then asks before it leaves.
  if (isTyping() || store.pending > 0) event.preventDefault();
});
follow();
