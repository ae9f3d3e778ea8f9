import assert from "node:assert/strict";
import * as runner from "node:test";

import { SCRIPT, TOML_BOSS } from "./packs.js";
import { studioTests } from "./support.js";

const test = studioTests(runner);

const MARKUP = "<u>x</u>";
const MARKED_UP = {
  "battle.toml": TOML_BOSS["battle.toml"].replace('"Keeper"', `"${MARKUP}"`),
  "tests/bog_troll.lua": `test("${MARKUP}", function() error("${MARKUP}") end)`,
  [SCRIPT]: `monster "keeper" { on_round = function(self, battle) battle:say { text = "${MARKUP}" } self:label("k", "${MARKUP}") end }`,
};

test("a pack's text stays text on every tab", { files: MARKED_UP }, async (studio, page) => {
  for (const name of ["Play", "Balance", "Edit", "Tests"]) {
    await studio.tab(name);
    await page.locator(`main.${name.toLowerCase()}`).getByText(MARKUP).first().waitFor();
    assert.equal(await page.locator("u").count(), 0);
  }
});

test("every control has a name", { files: TOML_BOSS }, async (studio, page) => {
  for (const [name, last] of [
    ["Play", ".pad"],
    ["Balance", ".slider"],
    ["Edit", "select.action"],
  ]) {
    await studio.tab(name);
    await page.locator(last).first().waitFor();
    assert.doesNotMatch(
      await page.locator("body").ariaSnapshot(),
      /- (button|textbox|spinbutton|combobox|slider|checkbox)(:| \[|$)/m,
    );
  }
});

const RUNAWAY = 'monster "bog_troll" { on_round = function(_, battle) while battle.round == 3 do end end }';

test(
  "a runaway script is reported, and the fight stops short of it",
  { files: { [SCRIPT]: RUNAWAY } },
  async (studio, page) => {
    await studio.instant();
    await studio.press("To the end");
    assert.match(await page.locator(".toast").textContent(), /bog_troll\.lua:1/);
    assert.equal(await page.locator(".log .round").last().textContent(), "Round 2");
    await studio.change(() => page.getByLabel("Timeline").fill("0"));
    await studio.press("Spirit");
    await page.getByText("✓ Spirit").waitFor();
  },
);

/** Nobody can win, and each fight is slow, so a search would take many minutes. */
const ENDLESS = `monster "bog_troll" {
  on_turn = function() return { wait = true } end,
  on_round = function(self)
    for _ = 1, 20000 do math.sqrt(self.hp) end
    self:heal(self.max_hp)
  end,
}`;

test(
  "a long search can be stopped, and the page works meanwhile",
  { files: { [SCRIPT]: ENDLESS } },
  async (studio, page) => {
    await studio.button("Hint").click();
    await studio.tab("Edit");
    await studio.button("XP curve").waitFor();
    await studio.button("Stop").click();
    await page.locator(".toast").getByText("interrupted").waitFor();
  },
);

test("two tabs show one fight, which outlasts a reload of the page", {}, async (studio, page) => {
  await studio.instant();
  const other = await studio.newTab();
  await studio.change(() => studio.press("Round"), other);
  const played = await studio.log();
  assert.deepEqual(await studio.log(other), played);
  await page.reload();
  await page.locator(".log").waitFor();
  assert.deepEqual(await studio.log(), played);
});

test("a stopped server is reported", {}, async (studio, page) => {
  await studio.stopServer();
  assert.match(await page.getByRole("alert").textContent(), /The server has stopped/);
});
