import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import * as runner from "node:test";

import { SCRIPT, TOML_BOSS } from "./packs.js";
import { edit, studioTests, type } from "./support.js";

const test = studioTests(runner);

test(
  "a script is edited phase by phase, keeping comments, and undone to the byte",
  { files: TOML_BOSS },
  async (studio, page) => {
    await studio.tab("Edit");
    const [first, second] = [studio.region("Phase 1"), studio.region("Phase 2")];
    await type(studio, first.getByLabel("Move 1 weight"), "5");
    await edit(studio, () => first.getByLabel("Move 1 action").selectOption("attack 1"));
    await edit(studio, () => studio.button("Add a phase").click());
    await edit(studio, () => studio.button("Add a move", second).click());
    await edit(studio, () => second.getByLabel("Move 1 action").selectOption("spell 90"));
    await type(studio, second.getByLabel("Attack ×"), "1.5");
    const added =
      "[[monsters.keeper.script.phases]]\nwhen = { hp_below_pct = 50 }\nmoves = [{ spell = 90 }]\nattack = { mul = 1.5 }\n\n";
    const expected = TOML_BOSS["battle.toml"]
      .replace("attack = 0, weight = 3", "attack = 1, weight = 5")
      .replace("[formations", `${added}[formations`);
    assert.equal(studio.read("battle.toml"), expected);

    await type(studio, second.getByLabel("When HP below %"), "250");
    await page.locator(".toast").getByText("hp_below_pct").waitFor();
    await page.waitForFunction(
      (field) => field.value === "50",
      await second.getByLabel("When HP below %").elementHandle(),
    );
    assert.equal(studio.read("battle.toml"), expected);

    for (let step = 0; step < 6; step++) await studio.press("Undo edit");
    assert.equal(studio.read("battle.toml"), TOML_BOSS["battle.toml"]);
    assert(await studio.button("Undo edit").isDisabled());
  },
);

test("an edit never overwrites what an editor has saved meanwhile", { files: TOML_BOSS }, async (studio, page) => {
  await studio.tab("Edit");
  const weight = page.getByLabel("Move 1 weight");
  await weight.waitFor();
  const halfTyped = `${TOML_BOSS["battle.toml"]}\n[monsters.`;
  await studio.change(() => studio.write("battle.toml", halfTyped));
  await type(studio, weight, "9");
  await page.getByText("do not load, so nothing was written").waitFor();
  assert.equal(studio.read("battle.toml"), halfTyped);
});

test("the XP curve is drawn against retail's as it is dragged, and written on release", {}, async (studio, page) => {
  await studio.tab("Edit");
  await studio.button("XP curve").click();
  await edit(studio, () => page.getByLabel("Kind").selectOption("scaled"));
  const row = (name) => studio.region("Total experience").getByRole("row", { name });
  const total = async (name) => Number((await row(name).getByRole("cell").nth(4).textContent()).replaceAll(",", ""));
  const retail = await total("Retail");
  assert.equal(await total("This pack"), retail);

  const box = await page.getByRole("slider", { name: "Factor" }).boundingBox();
  await page.mouse.move(box.x + box.width - 2, box.y + box.height / 2);
  await page.mouse.down();
  await row("This pack")
    .getByText((retail * 3).toLocaleString("en"))
    .waitFor();
  assert.match(studio.read("progression.toml"), /mul = 1\b/);
  await edit(studio, () => page.mouse.up());
  assert.match(studio.read("progression.toml"), /mul = 3\b/);
  await edit(studio, () => page.getByLabel("Kind").selectOption("explicit"));
  assert.equal(await total("This pack"), retail * 3);
});

test("a new art shows its collisions as its arrows are typed, and Lua is only shown", {}, async (studio) => {
  await studio.tab("Edit");
  await studio.button("Arts").click();
  const form = studio.region("New art");
  await form.getByLabel("Name").fill("Bog Kick");
  await form.getByLabel("Arrows").fill("LLLL");
  await edit(studio, () => studio.button("Add the art").click());
  const art = studio.region("Bog Kick");
  await art.getByText("No collisions").waitFor();
  await art.getByLabel("Arrows").fill("UDUL");
  await art.getByText(/Somersault/).waitFor();
  assert.match(
    studio.read("arts.toml"),
    /^\[arts\.bog_kick\]\ncharacter = "vahn"\nname = "Bog Kick"\ncommands = "LLLL"/,
  );

  await art.getByLabel("Arrows").fill("LLLL");
  await studio.button(SCRIPT).click();
  await studio.region("Lua").getByText("self:heal(REGROWTH)").waitFor();
});

test("a built-in pack is read-only until it is copied", { args: ["ember", "kiln_tyrant"] }, async (studio, page) => {
  await studio.tab("Edit");
  const weight = studio.region("Phase 1").getByLabel("Move 1 weight");
  assert(await weight.isDisabled());
  await studio.button("Copy to edit…").click();
  await studio.enter(page.getByRole("dialog").getByLabel("Name"), "pack");
  await page.getByRole("dialog").getByText("already exists").waitFor();
  await type(studio, page.getByRole("dialog").getByLabel("Name"), "mine");
  await type(studio, weight, "8");
  assert.match(fs.readFileSync(path.join(studio.home, "mine/battle.toml"), "utf8"), /hits = 2, weight = 8/);
});
