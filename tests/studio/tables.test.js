// A game of the user's own, edited from its schema.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import * as runner from "node:test";

import { edit, studioTests, type } from "./support.js";

const test = studioTests(runner);

/** Adds a key to a table of the form, and types its value wherever the focus then is. */
async function add(studio, table, key, value, endKey = "Enter") {
  const { page } = studio;
  await page.getByLabel(`Add to ${table}`).fill(key);
  await page.keyboard.press(endKey);
  await page.locator(`[aria-label="${table} ${key}"]:focus`).waitFor();
  await page.keyboard.type(value);
  await edit(studio, () => page.keyboard.press("Tab"));
}

test("a JRPG's boss and its skill are made in the page, and then fought", { game: "jrpg" }, async (studio, page) => {
  await studio.skipReports();
  await studio.tab("Edit");
  await studio.button("Skills").click();
  assert.equal(await studio.button("XP curve").count(), 0);
  await studio.button("fang").click();
  await studio.button("New…").click();
  await type(studio, page.getByRole("dialog").getByLabel("Key"), "sting");
  await type(studio, studio.region("sting").getByLabel("damage user atk", { exact: true }), "5");
  await add(studio, "inflict", "silence", "70");
  const sting = "damage = { user = { atk = 5 }, target = { def = -2 } }\ninflict = { poison = 50, silence = 70 }\n";
  assert(studio.read("data/skills.toml").endsWith(`[sting]\nname = "Sting"\n${sting}`));

  await studio.button("Monsters").click();
  await studio.button("New…").click();
  await type(studio, page.getByRole("dialog").getByLabel("Key"), "wasp");
  await type(studio, page.getByLabel("wasp hp"), "4321");
  await add(studio, "skills", "sting", "1", "Tab");
  await studio.press("Fight it");
  await page.getByRole("article", { name: "Wasp" }).getByText("/ 4321").waitFor();
});

test(
  "a click away from a new key keeps the focus, and the key is shown as unsaved",
  { game: "jrpg" },
  async (studio, page) => {
    await studio.skipReports();
    await studio.tab("Edit");
    const form = studio.region("slime");
    await form.getByLabel("Add to rates").fill("poison");
    await form.getByLabel("mat", { exact: true }).click();
    await form.getByText("not saved until it has a value").waitFor();
    await page.keyboard.type("65");
    await edit(studio, () => page.keyboard.press("Enter"));
    assert.match(studio.read("data/monsters.toml"), /rates = \{ fire = 2 \}[^[]*mat = 65/);
  },
);

test("a sheet is edited as a TOML file is", { game: "jrpg" }, async (studio, page) => {
  await studio.skipReports();
  await studio.change(() => {
    studio.write(
      "data/items.csv",
      "key,name,heal,revive,price\r\npotion,Potion,500,,50\r\nfeather,Feather,,50,200\r\n",
    );
    fs.rmSync(path.join(studio.home, "pack/data/items.toml"));
  });
  await studio.tab("Edit");
  await studio.button("Items").click();
  await studio.region("data/items.csv").waitFor();
  await type(studio, page.getByLabel("potion heal"), "450");
  await type(studio, studio.region("potion").getByLabel("Add to cure"), "poison");
  const expected = "key,name,heal,revive,price,cure\r\npotion,Potion,450,,50,poison;\r\nfeather,Feather,,50,200\r\n";
  assert.equal(studio.read("data/items.csv"), expected);
});

test("the party sheet offers heroes, gear and counts by name", { game: "jrpg" }, async (studio, page) => {
  await studio.skipReports();
  await studio.button("Party: Usual").click();
  await studio.change(() => page.getByRole("checkbox", { name: "Brawler" }).uncheck());
  await studio.change(() => page.getByLabel("Gear for Mage").selectOption("scale_mail"));
  await studio.enter(page.locator("#party").getByLabel("Feather"), "4");
  await studio.button("Take Scale mail off Mage").waitFor();
  assert.equal(await page.getByRole("article", { name: "Brawler" }).count(), 0);
  assert.equal(await page.locator("#party").getByLabel("Feather").inputValue(), "4");
  await studio.press("Take back the changes");
  await page.getByRole("article", { name: "Brawler" }).waitFor();
});

test("a game without levels has no Level", { game: "d20" }, async (studio, page) => {
  await studio.skipReports();
  await studio.button("Party: Usual").waitFor();
  assert.equal(await page.getByLabel("Level", { exact: true }).count(), 0);
});
