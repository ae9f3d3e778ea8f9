import assert from "node:assert/strict";
import path from "node:path";
import * as runner from "node:test";

import { SCRIPT } from "./packs.js";
import { studioTests } from "./support.js";

const test = studioTests(runner);

/** Runs in the page. Gives the text of each part of the Play tab that is cut off, and of names that cover each other. */
function flaws() {
  const found = [];
  const parts =
    ".card, .gauge, .card .pill, .gear, .bag li, .map, .orders button, .pad output, .timeline button, .origin";
  for (const element of document.querySelectorAll(parts)) {
    const box = element.getBoundingClientRect();
    const frames = [{ left: 0, top: 0, right: innerWidth, bottom: innerHeight }];
    for (let parent = element.parentElement; parent; parent = parent.parentElement) {
      if (getComputedStyle(parent).overflow !== "visible") frames.push(parent.getBoundingClientRect());
    }
    const sticksOut = ({ left, top, right, bottom }) =>
      Math.max(left - box.left, top - box.top, box.right - right, box.bottom - bottom) > 1;
    const overflows = element instanceof HTMLElement && element.scrollWidth > element.clientWidth + 1;
    if (overflows || frames.some(sticksOut)) found.push(`cut off: ${element.textContent}`);
  }
  const names = [...document.querySelectorAll(".token text")];
  if (names.length < document.querySelectorAll(".token").length) found.push("a token has no name");
  for (const [place, name] of names.entries()) {
    for (const other of names.slice(0, place)) {
      const first = name.getBoundingClientRect();
      const second = other.getBoundingClientRect();
      const across = Math.min(first.right, second.right) - Math.max(first.left, second.left);
      const down = Math.min(first.bottom, second.bottom) - Math.max(first.top, second.top);
      if (Math.min(across, down) > 1) found.push(`${name.textContent} covers ${other.textContent}`);
    }
  }
  return found;
}

/** Looks at each page of the awaited hero's menu. */
async function assertAllInView(page) {
  assert.deepEqual(await page.evaluate(flaws), []);
  for (const tab of await page.getByRole("group", { name: "Kind of order" }).getByRole("button").all()) {
    await tab.click();
    await tab.and(page.locator('[aria-pressed="true"]')).waitFor();
    assert.deepEqual(await page.evaluate(flaws), []);
  }
}

const FIGHTS = {
  "the Legaia starter": {},
  "the Legaia starter with every art": { args: ["pack", "--level", "99"] },
  "the JRPG starter": { game: "jrpg" },
  "the d20 starter": { game: "d20" },
  Ember: { args: ["ember", "kiln_tyrant"] },
  Realm: { args: ["realm", "catacombs"] },
};

for (const [name, options] of Object.entries(FIGHTS)) {
  test(`nothing is cut off at 1280 by 720 in ${name}`, options, async (studio, page) => {
    await studio.skipReports();
    await page.emulateMedia({ reducedMotion: "reduce" });
    await studio.instant();
    await assertAllInView(page);
    for (const span of ["Order", "Round", "Round", "To the end"]) {
      if (await studio.button(span).isEnabled()) await studio.press(span);
      await assertAllInView(page);
    }
  });
}

test("a menu of many Super Arts is not cut off", { args: ["pack", "--level", "99"] }, async (studio, page) => {
  await studio.instant();
  // Two rounds of Spirit give each hero the AP for them all.
  for (let turn = 0; turn < 6; turn++) await studio.press("Spirit");
  await studio.button("Attack 2").waitFor();
  await assertAllInView(page);
});

const COOLING = `monster "bog_troll" { phases = { { moves = { { attack = 0, cooldown = 3 }, { attack = 1 } } } } }`;

test("notices take no room from the cards", { files: { [SCRIPT]: COOLING } }, async (studio, page) => {
  await studio.instant();
  await studio.press("Round");
  await studio.press("Order");
  const file = path.join(studio.home, "fight.json");
  const [download] = await Promise.all([page.waitForEvent("download"), studio.button("Download replay").click()]);
  await download.saveAs(file);
  await studio.change(() => page.locator("#replay-file").setInputFiles(file));
  await studio.change(() => studio.write(SCRIPT, "monster {{{"));
  await page.getByRole("alert").waitFor();
  await page.locator(".origin").waitFor();
  await assertAllInView(page);
});
