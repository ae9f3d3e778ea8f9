import assert from "node:assert/strict";
import * as runner from "node:test";

import { SCRIPT } from "./packs.js";
import { studioTests } from "./support.js";

const test = studioTests(runner);

test("a save replays the same orders, and marks the first difference", {}, async (studio, page) => {
  await studio.instant();
  await studio.press("Spirit");
  await studio.press("Round");
  await studio.press("Round");
  studio.replace(SCRIPT, '"regrowth", 100', '"regrowth", 7');
  await page.getByText("The first difference is in round 2").waitFor();
  assert.match(await page.locator(".difference + li").textContent(), /^Bog Troll recovers 7 /);
  assert((await studio.log()).includes("Vahn: Spirit"));
  await studio.region("Rewind").getByText("first difference").waitFor();
});

test("a save while the fight is rewound tells of a difference in a later round", {}, async (studio, page) => {
  await studio.instant();
  for (let rounds = 0; rounds < 3; rounds++) await studio.press("Round");
  await studio.change(() => page.getByLabel("Timeline").fill("0"));
  studio.replace(SCRIPT, '"regrowth", 100', '"regrowth", 7');
  await page.getByText("The first difference is in round 2").waitFor();
  await studio.region("Rewind").getByText("first difference").waitFor();
});

test("a broken edit shows its source and keeps the fight, until it is mended", {}, async (studio, page) => {
  await studio.instant();
  await studio.press("Round");
  const played = await studio.log();
  studio.replace(SCRIPT, "hp_below_pct", "hp_bellow_pct");
  const alert = page.getByRole("alert");
  assert.match(await alert.textContent(), /bog_troll\.lua:\d+[^]*hp_bellow_pct = 50/);
  assert.deepEqual(await studio.log(), played);
  studio.replace(SCRIPT, "hp_bellow_pct", "hp_below_pct");
  await page.getByText("The same orders play the same fight.").waitFor();
  assert.equal(await alert.count(), 0);
});

test("the tests run again on a save, and a failed one opens its fight", {}, async (studio, page) => {
  await page.getByText("✓ 2", { exact: true }).waitFor();
  studio.replace(SCRIPT, "self:heal(REGROWTH)", "");
  await page.getByText("✕ 1 failed").waitFor();
  await studio.tab("Tests");
  assert.match(
    await studio.region("Tests").getByRole("listitem").first().textContent(),
    /failed.*a calm troll heals[^]*tests\/bog_troll\.lua:4/,
  );
  await studio.press("Open its fight: a calm troll heals");
  await page.getByText('the test "a calm troll heals"').waitFor();
});

test(
  "a pack that is broken from the start opens once it is mended",
  { files: { [SCRIPT]: "monster {{" } },
  async (studio, page) => {
    assert.match(await page.getByRole("alert").textContent(), /bog_troll\.lua:1/);
    studio.write(SCRIPT, 'monster "bog_troll" {}');
    await page.getByRole("article", { name: "Bog Troll" }).waitFor();
  },
);
