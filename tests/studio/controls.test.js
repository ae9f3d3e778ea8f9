// Every control works or is absent: each kind of button is pressed, and each list is used, in each game.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import * as runner from "node:test";

import { studioTests } from "./support.js";

const test = studioTests(runner);
const SAMPLE = path.join(import.meta.dirname, "../../../shared/real-packs/sample");
/** These open a file chooser or a long search, and have tests of their own. */
const TESTED_ELSEWHERE = /^(Open replay|Hint|Undo edit)/;
/** The pack may need what these remove, and the refusal then says so. */
const MAY_BE_REFUSED = /^Remove/;

/** Runs in the page. Uses a control within `scope` whose kind is not among `done`, and gives its kind and name. */
function useNext({ scope, done, leftOut }) {
  for (const control of document.querySelectorAll(`${scope} :is(button, select, [type=checkbox]):enabled`)) {
    const name = control.ariaLabel ?? control.labels?.[0]?.firstChild.textContent ?? control.textContent;
    // The rows of a table, a log or a menu differ only in their data.
    const row = control.closest(".grid td, .log li, .choices, .chip");
    const kind = row ? `${name.startsWith("Remove")} ${row.className} ${row.cellIndex}` : name.replace(/\d+/g, "");
    if (!control.checkVisibility() || done.includes(kind) || leftOut.test(name)) continue;
    if (control.tagName === "SELECT") {
      control.selectedIndex = control.options.length - 1;
      control.dispatchEvent(new Event("change"));
    } else {
      control.click();
    }
    return { kind, name };
  }
  return null;
}

async function useEveryControl(studio, scope, afterEach, done = []) {
  const { page } = studio;
  for (let next; (next = await page.evaluate(useNext, { scope, done, leftOut: TESTED_ELSEWHERE }));) {
    done.push(next.kind);
    await studio.settled();
    if (await page.getByRole("dialog").count()) await page.keyboard.press("Enter");
    await studio.settled();
    const refusals = await page.locator(".toast.bad, dialog .refusal:not(:empty)").allTextContents();
    if (!MAY_BE_REFUSED.test(next.name)) assert.deepEqual(refusals, [], next.name);
    if (await studio.button("Dismiss").count()) await studio.button("Dismiss").click();
    await afterEach();
  }
  return done;
}

async function tryEverything(studio, page) {
  await studio.skipReports();
  if (await studio.button("Copy to edit…").count()) {
    await studio.button("Copy to edit…").click();
    await studio.press("Copy");
  }
  await studio.instant();
  const used = await useEveryControl(studio, "main", async () => {
    await page.getByLabel("Hand over to").selectOption("auto");
    await studio.instant();
  });
  assert(used.includes("Download replay"));
  await studio.tab("Tests");
  await studio.region("Tests").getByText("They run again on every save.").waitFor();
  await useEveryControl(studio, "main", () => studio.tab("Tests"));

  await studio.button(/^Party: /).click();
  await useEveryControl(studio, "#party", () => page.locator("#party[data-fresh]").waitFor());
  await page.keyboard.press("Escape");

  await studio.tab("Edit");
  await page.locator("main [data-fresh]").waitFor();
  const done = [];
  for (const link of await page.getByRole("navigation", { name: "What to edit" }).getByRole("button").all()) {
    await link.click();
    await studio.settled();
    const backToSavedFiles = async () => {
      await studio.tab("Edit");
      await studio.settled();
      if (await studio.button("Undo edit").isEnabled()) await studio.press("Undo edit");
      await page.locator("main [data-fresh]").waitFor();
    };
    await useEveryControl(studio, "main fieldset.stack", backToSavedFiles, done);
  }
}

for (const game of ["legaia", "jrpg", "d20"])
  test(`every control works in the ${game} starter`, { game }, tryEverything);
for (const pack of ["ember", "realm"]) test(`every control works in ${pack}`, { args: [pack] }, tryEverything);
test(
  "every control works in the sample pack",
  { copyOf: SAMPLE, skip: !fs.existsSync(SAMPLE) && "needs the reference material in ../shared" },
  tryEverything,
);
