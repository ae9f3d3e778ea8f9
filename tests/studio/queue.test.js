// What the user does happens once and in order, however slowly the server answers.

import assert from "node:assert/strict";
import * as runner from "node:test";

import { SCRIPT, TOML_BOSS } from "./packs.js";
import { studioTests } from "./support.js";

const test = studioTests(runner);

const TWO_MOVES = {
  ...TOML_BOSS,
  "dialog.toml": '[lines.last]\ntext = "Not yet."\n',
  "battle.toml": TOML_BOSS["battle.toml"]
    .replace("swing\n", 'swing\n    { attack = 1, charge = true, charge_line = "last" },\n')
    .replace("[[monsters", '[monsters.keeper.script]\nlast_stand = { line = "last" }\n\n[[monsters')
    .replace(
      "[formations",
      "[[monsters.keeper.script.phases]]\nwhen = { round = 3 }\nattack = { mul = 1.5 }\n\n[formations",
    ),
};

async function open(studio, tab) {
  await studio.skipReports();
  await studio.tab(tab);
  await studio.delayReplies();
}

async function isQuiet(studio) {
  await studio.settled();
  assert.deepEqual(await studio.page.locator(".toast.bad").allTextContents(), []);
}

test("a typed value is written before the click that follows it", { files: TWO_MOVES }, async (studio, page) => {
  await open(studio, "Edit");
  const phase = studio.region("Phase 1");
  await phase.getByLabel("Move 1 cooldown").fill("2");
  await phase.getByLabel("Move 1 charges").check();
  for (let presses = 0; presses < 6; presses++) await phase.getByLabel("Move 1 weight").press("ArrowUp");
  await isQuiet(studio);
  assert.match(studio.read("battle.toml"), /\{ attack = 0, weight = 9, cooldown = 2, charge = true \}/);
  await page.locator("main [data-fresh]").waitFor();
  assert.equal(await phase.getByLabel("Move 1 weight").inputValue(), "9");
});

test("a double click removes one move", { files: TWO_MOVES }, async (studio) => {
  await open(studio, "Edit");
  await studio.button("Remove move 1").dblclick();
  await isQuiet(studio);
  assert.doesNotMatch(studio.read("battle.toml"), /attack = 0/);
  assert.match(studio.read("battle.toml"), /attack = 1,/);
});

test("a value being typed reaches its own move after a save moves that", { files: TWO_MOVES }, async (studio) => {
  await open(studio, "Edit");
  const phase = studio.region("Phase 1");
  await phase.getByLabel("Move 1 weight").fill("7");
  studio.replace("battle.toml", "moves = [\n", "moves = [\n    { spell = 90 },\n");
  await phase.getByLabel("Move 3 weight").waitFor();
  await studio.page.keyboard.press("Enter");
  await isQuiet(studio);
  assert.match(studio.read("battle.toml"), /\{ spell = 90 \},\n +\{ attack = 0, weight = 7 \}/);
});

test("a half-typed number and an unticked box lose nothing", { files: TWO_MOVES }, async (studio, page) => {
  await studio.skipReports();
  await studio.tab("Edit");
  const factor = studio.region("Phase 2").getByLabel("Attack ×");
  await factor.selectText();
  await factor.pressSequentially("1e");
  await factor.press("Enter");
  for (const box of [page.getByLabel("Last stand"), page.getByLabel("Move 2 charges")]) {
    for (const isOn of [false, true]) {
      await studio.change(() => box.setChecked(isOn));
      await page.locator("main [data-fresh]").waitFor();
    }
  }
  await isQuiet(studio);
  assert.match(studio.read("battle.toml"), /attack = \{ mul = 1\.5 \}/);
  assert.match(studio.read("battle.toml"), /line = "last"[^]*charge_line = "last"/);
});

test("a level and a figure are used by the click that follows them", {}, async (studio, page) => {
  await open(studio, "Balance");
  await page.getByLabel("Level").fill("17");
  await studio.button("Restart").click();
  await page.getByLabel("Bog Troll attack, exactly").fill("131");
  await studio.button("Apply Bog Troll attack").click();
  await page.getByLabel("Bog Troll regrowth, exactly").fill("77");
  await studio.button("Apply Bog Troll regrowth").dblclick();
  await isQuiet(studio);
  assert.match(studio.read("battle.toml"), /attack = 131/);
  assert.match(studio.read(SCRIPT), /"regrowth", 77/);
  assert.equal(await page.getByLabel("Level", { exact: true }).inputValue(), "17");
  assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), "Bog Troll regrowth");
});

test("moved sliders outlast a reload of the page and another fight", { game: "jrpg" }, async (studio, page) => {
  await studio.skipReports();
  await studio.tab("Balance");
  const hp = page.getByRole("slider", { name: "Ash Dragon hp" });
  await hp.fill("7000");
  await page.reload();
  await page.getByRole("combobox", { name: "Fight" }).selectOption("slime");
  await page.getByRole("slider", { name: "Slime hp" }).waitFor();
  await page.getByRole("combobox", { name: "Fight" }).selectOption("lair");
  assert.equal(await hp.inputValue(), "7000");
});

test("each saved test is offered a fresh name, and none runs while the pack is broken", {}, async (studio, page) => {
  await studio.skipReports();
  for (const written of [/Wrote tests\/\w+_1\.lua/, /Wrote tests\/\w+_1_2\.lua/]) {
    await studio.button("Save as test…").click();
    await studio.press("Save");
    await page.getByText(written).waitFor();
  }
  await page.getByText("✓ 4", { exact: true }).waitFor();
  studio.write(SCRIPT, "monster {{");
  await page.getByText("not run", { exact: true }).waitFor();
});
