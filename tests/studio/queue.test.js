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
  await page.locator(".toast.bad").getByText("is unchanged").waitFor();
  await studio.button("Dismiss").click();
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
  await page.getByText("With sliders that are not applied: Ash Dragon hp 7000 (saved: 6000)").waitFor();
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

test(
  "a value that cannot be taken is refused in words, whatever is clicked next",
  { game: "jrpg" },
  async (studio, page) => {
    await studio.skipReports();
    await studio.tab("Edit");
    const written = studio.read("data/monsters.toml");
    const refusal = page.locator(".toast.bad");
    const rate = studio.region("slime").getByLabel("rates fire", { exact: true });
    await rate.selectText();
    await rate.pressSequentially("1,5");
    await studio.button("Skills").click();
    await refusal.getByText("cannot have “,”").waitFor();
    assert.equal(studio.read("data/monsters.toml"), written);

    await page.getByLabel("Level", { exact: true }).fill("150");
    await studio.press("Restart");
    await refusal.getByText("Level is unchanged. 150 was not taken.").waitFor();
    assert.equal(await page.getByLabel("Level", { exact: true }).inputValue(), "");
  },
);

test("the browser asks before a reload drops what is being typed", {}, async (studio, page) => {
  await studio.skipReports();
  await page.getByLabel("Seed").click();
  await page.keyboard.type("77");
  const asked = page.waitForEvent("dialog");
  page.evaluate(() => location.reload());
  const dialog = await asked;
  assert.equal(dialog.type(), "beforeunload");
  await dialog.dismiss();
});

test("an order straight after a typed level is given at that level", { game: "jrpg" }, async (studio, page) => {
  await open(studio, "Play");
  await page.getByLabel("Level", { exact: true }).fill("17");
  await studio.button("Guard").click();
  await page.getByRole("article", { name: "Knight" }).getByText("✓ Guard").waitFor();
  await isQuiet(studio);
  assert.equal(await page.getByLabel("Level", { exact: true }).inputValue(), "17");
});

test("a fight keeps its level and its party while another is chosen", { game: "jrpg" }, async (studio, page) => {
  await studio.skipReports();
  await studio.enter(page.getByLabel("Level", { exact: true }), "14");
  await studio.button("Party: Usual").click();
  await studio.enter(page.locator("#party").getByLabel("Potion"), "5");
  await page.keyboard.press("Escape");
  for (const fight of ["slime", "lair"])
    await studio.change(() => page.getByRole("combobox", { name: "Fight" }).selectOption(fight));
  assert.equal(await page.getByLabel("Level", { exact: true }).inputValue(), "14");
  await page.getByRole("list", { name: "Bag" }).getByText("×5").waitFor();

  await studio.press("Save level");
  assert.match(studio.read("scripts/dragon.lua"), /intended_level = 14,/);
  await studio.tab("Edit");
  await studio.press("Undo edit");
  await page.locator(".toast").getByText("scripts/dragon.lua:4: intended_level = 10,").waitFor();
});
