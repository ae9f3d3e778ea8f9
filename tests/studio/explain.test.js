// A hit's source lines, a line's trace, the lines never reached, and the words of logs and cards.

import assert from "node:assert/strict";
import * as runner from "node:test";

import { studioTests } from "./support.js";

const test = studioTests(runner);

const SCRIPT = `monster "bog_troll" {
  intended_level = 10,
  phases = { { attack = { mul = 2 }, moves = { { move = "crush" } } } },
}
move "crush" { run = function(self, battle)
  local amount = 7 + self.attack - self.attack
  local markup = "<img src=x>"
  battle.party[1]:damage(amount, { source = self })
  if amount > 1000 then
    print(markup)
    print("never")
  end
end }
`;
const files = { "scripts/bog_troll.lua": SCRIPT };

test("a scripted hit shows the line that dealt it, and that line's trace", { files }, async (studio) => {
  await studio.instant();
  await studio.press("Round");
  await studio.press("Round");
  await studio
    .region("Log")
    .getByRole("button", { name: /^Vahn takes 7 / })
    .last()
    .click();
  const why = studio.region("Why");
  const dealer = why.locator("mark:visible", { hasText: "battle.party[1]:damage(amount" });
  await dealer.click();
  await why.getByText("Line 8 has run 2 times in this fight.").waitFor();
  assert.match(await why.locator(".trace li").last().textContent(), /^Round 2, turn \d.*amount = 7.*<img src=x>/);
  assert.equal(await why.locator("img").count(), 0);

  const boost = why.locator("details", { hasText: /= \d+ phase 1 / });
  await boost.locator("summary").press("Enter");
  assert.match(await boost.locator("mark:visible").textContent(), /attack = \{ mul = 2 \}/);
});

test("a listing marks the lines never reached, and traces by keyboard", { files }, async (studio, page) => {
  await studio.instant();
  await studio.press("Round");
  await studio.tab("Edit");
  await studio.button("scripts/bog_troll.lua").click();
  const lua = studio.region("Lua");
  await lua.getByText(/ran in none of \d+ fights of auto-play against bog_troll at level 10/).waitFor();
  assert.deepEqual(await lua.locator(".unreached .number").allTextContents(), ["10", "11"]);

  await lua.locator('.row[tabindex="0"]').press("Enter");
  await lua.getByText(/runs as the file loads/).waitFor();
  for (let line = 1; line < 10; line++) await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await lua.getByText("Line 10 has not run in this fight so far.").waitFor();
  await lua.locator('[data-line="7"]').click();
  await lua.getByText("Line 7 has run once in this fight.").waitFor();

  await studio.tab("Play");
  await studio.press("Round");
  await studio.tab("Edit");
  await lua.getByText("The fight has changed.").waitFor();
  await lua.locator('[data-line="7"]').click();
  await lua.getByText("Line 7 has run 2 times in this fight.").waitFor();
});

test("a read-only pack's log is in words, and its lines trace", { args: ["realm", "malakor"] }, async (studio) => {
  await studio.instant();
  await studio.press("To the end");
  const log = await studio.log();
  assert(log.some((line) => /^Vance rolls \d+ \(d20: \d+\) against AC \d+: a hit$/.test(line)));
  assert.deepEqual(
    log.filter((line) => /[={]/.test(line)),
    [],
  );
  await studio.tab("Edit");
  await studio.button("scripts/malakor.lua").click();
  await studio.region("Lua").locator(".row", { hasText: "self.state.ward = self.state.ward - absorbed" }).click();
  await studio
    .region("Lua")
    .getByText(/^Line \d+ has run /)
    .waitFor();
});
