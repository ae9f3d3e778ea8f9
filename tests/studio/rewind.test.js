import assert from "node:assert/strict";
import path from "node:path";
import * as runner from "node:test";

import { studioTests } from "./support.js";

const test = studioTests(runner);

test("dragging the timeline goes back and forth, and play goes on from there", {}, async (studio, page) => {
  await studio.instant();
  await studio.press("Round");
  const firstRound = await studio.log();
  await studio.press("To the end");
  const whole = await studio.log();
  await studio.region("Rewind").getByText("furious").waitFor();

  const timeline = page.getByRole("slider", { name: "Timeline" });
  const [box, last] = [await timeline.boundingBox(), Number(await timeline.getAttribute("max"))];
  await page.waitForFunction((count) => document.querySelectorAll(".timeline .dot").length === count, last + 1);
  await page.mouse.move(box.x + box.width - 7, box.y + box.height / 2);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width / last, box.y + box.height / 2, { steps: 8 });
  await page.mouse.up();
  await page.waitForFunction(
    (count) => document.querySelectorAll(".log li[data-event]").length === count,
    firstRound.length,
  );
  assert.deepEqual(await studio.log(), firstRound);
  await studio
    .region("Rewind")
    .getByText(/^Round 2 · win chance [\d.]+%.* if auto plays on$/)
    .waitFor();

  await studio.change(() => timeline.press("End"));
  assert.deepEqual(await studio.log(), whole);
  await studio.change(() => timeline.press("Home"));
  await studio.press("Spirit");
  await studio.press("Round");
  assert((await studio.log()).includes("Vahn: Spirit"));
  assert.equal(await timeline.getAttribute("max"), "1");
  await studio.press("Undo");
  assert(!(await studio.log()).includes("Vahn: Spirit"));
});

test("an action and a hit each have their why, with the source line", {}, async (studio) => {
  await studio.instant();
  await studio.press("Round");
  await studio
    .region("Log")
    .getByRole("button", { name: /^Bog Troll: / })
    .click();
  assert.match(
    await studio.region("Why").locator("mark").first().textContent(),
    /name = "calm", moves = \{ \{ attack = 0/,
  );
  const hit = studio
    .region("Log")
    .getByRole("button", { name: /^Bog Troll takes/ })
    .first();
  await hit.click();
  await studio
    .region("Why")
    .getByRole("heading", { name: await hit.textContent() })
    .waitFor();
  assert((await studio.region("Why").getByRole("listitem").count()) > 0);
});

test("a downloaded replay verifies and opens again, and a saved test passes", {}, async (studio, page) => {
  await studio.instant();
  await studio.press("Spirit");
  await studio.press("To the end");
  const [played, file] = [await studio.log(), path.join(studio.home, "fight.json")];
  const [download] = await Promise.all([page.waitForEvent("download"), studio.button("Download replay").click()]);
  await download.saveAs(file);
  assert(studio.run("replay", file).includes(played.at(-1)));

  await studio.button("Save as test…").click();
  await studio.enter(page.getByLabel("Name"), "../escape");
  await page.getByRole("dialog").getByText("a name is 1 to 64 letters").waitFor();
  await studio.enter(page.getByLabel("Name"), "my_fight");
  await page.getByText("Wrote tests/my_fight.lua.").waitFor();
  assert(studio.json("test", "pack").some(({ test, passed }) => test === "my fight" && passed));

  await studio.press("Restart");
  const input = page.locator("#replay-file");
  await studio.change(() =>
    input.setInputFiles({ name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("hello") }),
  );
  await page.getByText("`notes.txt` is not a replay").waitFor();
  await studio.change(() => input.setInputFiles(file));
  assert.deepEqual(await studio.log(), played);
  await page.getByText("The replay plays as it was recorded.").waitFor();
});

test("a replay of other rules is shown as it was recorded, and is not called verified", {}, async (studio, page) => {
  const file = path.join(import.meta.dirname, "../fixtures/version-1.replay");
  await studio.change(() => page.locator("#replay-file").setInputFiles(file));
  await page.getByText(/This replay was recorded under rules 1.*not verified/).click();
  await page.locator(".recording").getByText("Victory in round").waitFor();
});

test("while events play, the timeline and the orders show that moment", {}, async (studio, page) => {
  await page.getByLabel("Speed").selectOption("slow");
  await studio.press("To the end");
  await studio.region("Orders").getByText("Round 1 is playing.").waitFor();
  const timeline = page.getByRole("slider", { name: "Timeline" });
  assert.equal(await timeline.inputValue(), "0");
  assert.doesNotMatch(
    await studio.region("Rewind").locator(".chart, footer").allTextContents().then(String),
    /furious|Victory/,
  );
  await studio.button("Skip").click();
  await page.getByText("The fight is over.").waitFor();
  assert.equal(await timeline.inputValue(), await timeline.getAttribute("max"));
});

test("an outlier plays back from its start with its own player, beside the user's fight", {}, async (studio, page) => {
  await studio.instant();
  await studio.press("Round");
  const ownLog = await studio.log();
  await page.getByLabel("Speed").selectOption("slow");
  await studio.skipReports();
  // What a click on an outlier under Balance does, without the wait for its report.
  await studio.change(() =>
    page.evaluate(async () => {
      const { store } = await import("./core/store.js");
      const { show } = await import("./balance/reports.js");
      const { choice } = store.state;
      await show({ op: "show", words: "the longest fight", choice, player: "novice", first_win: false });
    }),
  );
  await studio.button("Skip").waitFor();
  assert(!(await studio.log()).some((line) => /^(Victory|Defeat)/.test(line)));
  assert.equal(await page.getByRole("slider", { name: "Timeline" }).inputValue(), "0");
  assert.equal(await page.getByLabel("Hand over to").inputValue(), "novice");
  await studio.region("Rewind").getByText("Win chance of novice").waitFor();
  await studio.button("Skip").click();
  await page.getByText("The fight is over.").waitFor();

  await studio.press("Back to your fight");
  assert.deepEqual(await studio.log(), ownLog);
  assert.equal(await page.getByLabel("Hand over to").inputValue(), "auto");
});

const FAILING = `test("it is weak", function()
  local fight = start("bog_troll")
  expect(fight:actor("bog_troll").hp, 1)
end)`;

test(
  "a failed test's fight shows what was expected",
  { files: { "tests/weak.lua": FAILING } },
  async (studio, page) => {
    await studio.skipReports();
    await studio.tab("Tests");
    await studio.press("Open its fight: it is weak");
    assert.match(await page.locator(".origin .failure").textContent(), /expected 1.*3000/s);
  },
);
