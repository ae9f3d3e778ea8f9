// The studio's three latencies, from the user's act to the painted frame, in a real browser.
//
//     cargo build --release && BOSSWRIGHT=target/release/bosswright npm run bench

import fs from "node:fs";
import path from "node:path";

import { launch, Studio } from "../tests/studio/support.js";

const SAMPLES = 20;
const PATIENCE_MS = 60_000;

/**
 * Runs in the page. It fires an event if one is given, and resolves with the times of that and of the first painted
 * frame in which the element `watched` has changed and is not busy.
 */
function untilPainted({ watched, fire, patience }) {
  const now = () => performance.timeOrigin + performance.now();
  const read = () => {
    const element = document.querySelector(watched);
    return element.ariaBusy === "true" ? null : (element.dataset.version ?? element.textContent);
  };
  let before = read();
  window.painted = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`${watched} did not change`)), patience);
    const start = now();
    const observer = new MutationObserver(() => {
      if (read() === null) before = null;
      if (read() === null || read() === before) return;
      observer.disconnect();
      // The page draws in an animation frame, so the next task comes after the paint.
      setTimeout(() => resolve({ start, end: now() }));
    });
    observer.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
    const target = fire && document.querySelector(fire.selector);
    if (fire && !target) throw new Error(`the page has no ${fire.selector}`);
    if (fire?.value === undefined) return target?.click();
    target.value = fire.value;
    target.dispatchEvent(new Event("input"));
  });
}

/** Milliseconds from an event in the page, or from `act`, to the picture. */
async function time(page, watched, { fire, act }) {
  // A state can be painted before its command is answered, and until then the page ignores an order.
  await page.locator(".busy").waitFor({ state: "detached" });
  await page.evaluate(untilPainted, { watched, fire, patience: PATIENCE_MS });
  const acted = act && performance.timeOrigin + performance.now();
  act?.();
  const { start, end } = await page.evaluate(() => window.painted);
  return end - (acted ?? start);
}

async function report(name, sample) {
  const times = [];
  for (let number = 0; number < SAMPLES; number++) times.push(await sample(number));
  times.sort((a, b) => a - b);
  console.log(`| ${name} | ${times[SAMPLES / 2].toFixed(0)} ms | ${times.at(-1).toFixed(0)} ms |`);
}

/** The page's own background work goes on throughout, as it does for a user. */
async function measure(browser, { game, pack = "pack", fight, order }) {
  const studio = await Studio.open(browser, { game, args: [pack, fight] });
  const { page } = studio;
  const folder = game ? pack : "copy";
  if (!game) {
    await studio.button("Copy to edit…").click();
    await studio.enter(page.getByRole("dialog").getByLabel("Name"), folder);
  }
  await studio.instant();
  await studio.press("To the end");
  const last = Number(await page.locator(".scrub").getAttribute("max"));
  const seek = (value) => time(page, "main", { fire: { selector: ".scrub", value } });
  await report(`${fight}: a drag of the timeline`, (number) => seek(number % last));

  await seek(last - 1);
  await report(`${fight}: an order`, async () => {
    if (await studio.button("Play to the next order").count()) await studio.press("Play to the next order");
    // Up to the order that sets the turns going.
    while ((await page.locator(".card.party:not(.out):not(:has(.pill.good))").count()) > 1 && pack !== "realm")
      await studio.press("Order");
    const took = await time(page, "main", { fire: { selector: `.choices [title=${order}]` } });
    await studio.press("Undo");
    return took;
  });

  await studio.press("To the end");
  const file = path.join(studio.home, folder, "scripts/saved.lua");
  await report(`${fight}: a saved file`, (number) =>
    time(page, "main", { act: () => fs.writeFileSync(file, `-- ${number}\n`) }),
  );

  await studio.tab("Balance");
  const [figure, slider] = ["[data-player=auto] .figures", ".slider [type=range]"];
  await page.locator(`${figure}[aria-busy=false]`).waitFor();
  const saved = Number(await page.locator(slider).first().inputValue());
  await report(`${fight}: a slider`, async (number) => {
    // Long enough for the other players' fights and the review to have begun.
    await page.waitForTimeout(300);
    return time(page, figure, { fire: { selector: slider, value: saved + 1 + number } });
  });
  await studio.close();
}

const browser = await launch();
console.log(`| To the picture | Median of ${SAMPLES} | Slowest |\n|---|---|---|`);
await measure(browser, { pack: "ember", fight: "kiln_tyrant", order: "Spirit" });
await measure(browser, { game: "jrpg", fight: "lair", order: "Guard" });
await measure(browser, { pack: "realm", fight: "malakor", order: "Wait" });
await browser.close();
